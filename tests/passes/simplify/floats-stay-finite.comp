// build: glslang -V --target-env vulkan1.2
// For values such as the inputs are named after, each result is finite as it is written, and would not be once
// regrouped. lavapipe regroups them itself, so it cannot tell.
// run: -O
// CHECK-COUNT 8: OpIsInf
// run: --passes=ssa-rewrite,simplify
// CHECK: OpFAdd %float %\w+ %float_1$
// CHECK: OpFAdd %float %\w+ %float_1_0+\d*en10
// CHECK: Log
// CHECK: OpFAdd %float %\w+ %float_1$
// CHECK: OpFAdd
// CHECK: OpFAdd %float %\w+ %float_0_5
// CHECK: OpFSub %float %\w+ %float_0_5
// CHECK-COUNT 2: OpFMul
// CHECK: OpFAdd
// CHECK-COUNT 3: OpFMul
// CHECK: OpFAdd %float %\w+ %float_1$
// CHECK: OpFSub %float %\w+ %float_1$
// CHECK: Sqrt
// CHECK: FAbs
// CHECK: FMax
// CHECK: OpFMul %float %\w+ %float_5$
// CHECK: OpFDiv %float %\w+ %float_3$
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { float minus_one, tiny, huge, large, below_zero, one_half; uint finite[8]; };

#define FINITE(n, value) { float v = value; finite[n] = uint(!isinf(v)) & uint(!isnan(v)); }

void main() {
    float h = one_half;
    FINITE(0, log(minus_one + 1.0 + 1e-10));
    FINITE(1, log(minus_one + 1.0 + tiny));
    FINITE(2, sqrt(below_zero + 0.5 - 0.5));
    FINITE(3, h * huge + h * huge);
    FINITE(4, (large * 1e-10) * (large * 1e-10));
    FINITE(5, sqrt(below_zero + 1.0 - 1.0));
    FINITE(6, max(abs(tiny), 0.0));
    FINITE(7, acos(h * 5.0 / 3.0 - 1.0));
}
