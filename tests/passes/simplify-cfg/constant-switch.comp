// build: glslang -V -gVS --target-env vulkan1.1
// The chosen case and the one that it falls into remain, and the break inside them still has somewhere to go.
// execute: 0 -> 0 20 30
// execute: 1 -> 1 20
// run: --passes=ssa-rewrite,simplify-cfg
// CHECK-NOT: OpSwitch|OpStore %\w+ %int_(10|40)
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
void main() {
    int selector = 2;
    switch (selector) {
    case 1: y = 10; break;
    case 2: y = 20; if (x > 0) break;
    case 3: z = 30; break;
    default: y = 40;
    }
}
