// build: glslang -V -gVS --target-env vulkan1.2
// execute: 0=2 1=0 2=0.25 4=0 8.0 -> 2.0
// The fixed constants leave one variant. FOG decides its condition although DENSE is open.
// run: --specialize=0=2,1=false,2=0.25 --passes=inline,scalar-replacement,ssa-rewrite,sccp,adce
// CHECK-NOT: OpSpecConstant|OpSwitch|OpBranchConditional|OpFAdd|Sqrt|Exp %
// CHECK: OpFMul %float %\w+ %float_0_25
// CHECK-NOT: OpFAdd|Sqrt|Exp %
// run: --specialize=0=2,1=false,2=0.25
// CHECK-COUNT 1: SpecId
// CHECK-COUNT 1: OpSpecConstant
#version 460
layout(constant_id = 0) const int MODEL = 0;
layout(constant_id = 1) const bool FOG = true;
layout(constant_id = 2) const float SCALE = 1.0;
layout(constant_id = 4) const bool DENSE = true;
const bool DENSE_FOG = FOG && DENSE;
layout(std430, binding = 0) buffer Data { float value; };
float shade(int model, float x) {
    switch (model) {
    case 0: return x + 1.0;
    case 1: return sqrt(x);
    default: return x * SCALE;
    }
}
void main() {
    value = shade(MODEL * 2 - 1, value);
    if (DENSE_FOG) value = exp(value);
}
