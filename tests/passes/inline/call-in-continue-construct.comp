// build: glslang -V -gVS --target-env vulkan1.1
// The callee brings a loop and an early return into the continue construct.
// execute: 3 -> 3 2
// execute: 20 -> 20 90
// run: --passes=inline
// CHECK-NOT: OpFunctionCall
// CHECK-COUNT 2: OpLoopMerge
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
int advance(int i) {
    for (int k = 2; k < 4; k++) {
        if (i % k == 0) return i + k;
    }
    return i + 1;
}
void main() {
    for (int i = 0; i < x; i = advance(i)) y += i;
}
