// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=ssa-rewrite,simplify
// CHECK: OpFAdd %float %\w+ %float_12582912
// CHECK: OpFSub %float %\w+ %float_12582912
// CHECK-COUNT 2: OpFMul
// CHECK: OpFDiv %float %\w+ %float_3
// CHECK: OpFMul
// CHECK: OpFAdd
// CHECK-NOT: Fma
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { float a, b, r[4]; };

void main() {
    float x = a;
    r[0] = (x + 12582912.0) - 12582912.0;
    r[1] = x * 1e-30 * 1e-30;
    r[2] = floor(x / 3.0);
    r[3] = x * b + a;
}
