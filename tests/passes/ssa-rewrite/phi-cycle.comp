// build: glslang -V -gVS --target-env vulkan1.1
// The rotation makes three phis read each other. RenderDoc runs phis one after another, so one copy breaks the cycle.
// execute: 0 -> 0 123
// execute: 1 -> 1 231
// execute: 5 -> 5 312
// run: --passes=ssa-rewrite
// CHECK-COUNT 1: OpCopyObject
// run: --passes=ssa-rewrite --debug-info=strip
// CHECK-COUNT 1: OpCopyObject
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
void main() {
    int a = 1, b = 2, c = 3;
    for (int i = 0; i < x; i++) {
        int t = a;
        a = b;
        b = c;
        c = t;
    }
    y = a * 100 + b * 10 + c;
}
