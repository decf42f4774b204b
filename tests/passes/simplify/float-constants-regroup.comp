// build: glslang -V -gVS --target-env vulkan1.2
// execute: 3.0 -> _ 24.0 4.5 3.0 0.0 0.75
// run: --passes=ssa-rewrite,simplify
// CHECK: OpFMul %float %\w+ %float_8
// CHECK: OpFAdd %float %\w+ %float_1_5
// CHECK-NOT: OpF(Mul|Add|Sub)
// CHECK: OpFMul %float %\w+ %float_0_25
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { float a, r[5]; };

void main() {
    float x = a;
    r[0] = x * 2.0 * 4.0;
    r[1] = (x + 2.0) - 0.5;
    r[2] = x * 1.0 + 0.0;
    r[3] = x * 0.0;
    r[4] = x / 4.0;
}
