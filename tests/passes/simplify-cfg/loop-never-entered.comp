// build: glslang -V -gVS --target-env vulkan1.1
// execute: 4 -> 4 1
// run: --passes=ssa-rewrite,simplify-cfg
// CHECK-COUNT 1: OpLabel
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
void main() {
    bool no = false;
    while (no) z++;
    y = 1;
}
