// build: glslang -V -gVS --target-env vulkan1.2
// execute: 3.0 -> _ 24.0 4.5 3.0 0.0 0.75 300.0 1.0
// run: --passes=ssa-rewrite,simplify
// CHECK: OpFMul %float %\w+ %float_8
// CHECK: OpFAdd %float %\w+ %float_2$
// CHECK: OpFSub %float %\w+ %float_0_5
// CHECK-NOT: OpF(Mul|Add|Sub)
// CHECK: OpFMul %float %\w+ %float_0_25
// CHECK-COUNT 2: OpFMul %float %\w+ %float_10$
// CHECK: OpFDiv %float %float_1\b
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { float a, r[7]; };

void main() {
    float x = a;
    r[0] = x * 2.0 * 4.0;
    r[1] = (x + 2.0) - 0.5;
    r[2] = x * 1.0 + 0.0;
    r[3] = x * 0.0;
    r[4] = x / 4.0;
    r[5] = x * 10.0 * 10.0; // at 0.01 this is below 1, and x * 100.0 is not
    r[6] = (x + 1.0) * (1.0 / (a + 1.0));
}
