// build: glslang -V -gVS --target-env vulkan1.1
// The break and the continue hold no work, but decide how often the store runs. The third `if` decides nothing.
// execute: 2 -> 2 0
// execute: 9 -> 9 9
// run: --passes=ssa-rewrite,adce
// CHECK-COUNT 2: OpIEqual
// CHECK-NOT: OpSGreaterThan
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
void main() {
    int unused = 0;
    for (int i = 0; i < x; i++) {
        if (i == 5) break;
        if (i == 1) continue;
        if (i > 2) unused++;
        y += i;
    }
}
