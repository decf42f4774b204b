// build: glslang -V -gVS --target-env vulkan1.1
// execute: 0 -> 0 1
// execute: 3 -> 3 4
// run: --passes=ssa-rewrite,simplify-cfg
// CHECK: OpBranchConditional
// CHECK: OpSDiv
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
void main() {
    int n = x, share = 1;
    if (n != 0) share = 12 / n;
    y = share;
}
