// build: glslang -V -gVS --target-env vulkan1.2
// execute: 3 0.5 -> 3 0.0 1
// An integer times zero is zero. A float times zero is the simplifier's business, since it depends on the float rules.
// run: --passes=inline,scalar-replacement,ssa-rewrite,sccp
// CHECK-NOT: OpIMul|OpBitwiseAnd|OpLogicalAnd|OpBranchConditional
// CHECK: OpFMul
#version 460
layout(std430, binding = 0) buffer Data { int x; float f; int result; };
void main() {
    int zero = 0;
    bool off = false, large = x > 2;
    float none = 0.0;
    result = (large && off) ? x : x * zero + (x & zero) + 1;
    f *= none;
}
