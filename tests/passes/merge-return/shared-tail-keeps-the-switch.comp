// build: glslang -V -gVS --target-env vulkan1.1
// Two paths through the outer `if` go on to the same code, so the return must stay a break.
// execute: 0 -> 0 0 1
// execute: 1 -> 1 2 1
// execute: 2 -> 2 0 0
// run: --passes=merge-return
// CHECK-COUNT 1: OpSwitch
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z; };
void main() {
    if (x > 0) {
        if (x > 1) return;
        y = 2;
    }
    z = 1;
}
