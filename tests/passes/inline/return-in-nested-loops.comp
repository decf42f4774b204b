// build: glslang -V -gVS --target-env vulkan1.1
// A return leaves both loops, and skips what follows each.
// execute: 0 -> 0 0
// execute: 5 -> 5 12 1
// execute: 99 -> 99 -1 3 1
// run: --passes=inline
// CHECK-NOT: OpFunctionCall|OpReturnValue
// CHECK-COUNT 1: OpFunctionEnd
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
int find(int wanted) {
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            if (i * 3 + j == wanted) return i * 10 + j;
        }
        z++;
    }
    w = 1;
    return -1;
}
void main() { y = find(x); }
