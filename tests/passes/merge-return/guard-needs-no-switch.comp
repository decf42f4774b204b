// build: glslang -V -gVS --target-env vulkan1.1
// One early return becomes an `if` around the rest.
// execute: 0 -> 0 2 1
// execute: 1 -> 1 0 1
// run: --passes=merge-return
// CHECK-COUNT 1: OpReturn$
// CHECK-NOT: OpSwitch
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
void main() {
    z = 1;
    if (x > 0) return;
    y = 2;
}
