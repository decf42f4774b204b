// build: glslang -V -gVS --target-env vulkan1.2
// execute: 7 -3 -> _ _ 7 0 17 42 7 -8 224 0
// run: --passes=ssa-rewrite,simplify
// CHECK-NOT: OpISub|OpSNegate|OpBitwiseXor|OpBitwiseOr
// CHECK: OpIAdd %int %\w+ %int_10
// CHECK: OpIMul %int %\w+ %int_6
// CHECK: OpNot
// CHECK: OpShiftLeftLogical %int %\w+ %int_5
// CHECK-NOT: OpShift|OpIAdd|OpIMul
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int a, b, r[8]; };

void main() {
    int x = a, y = b;
    r[0] = (x + y) - y;
    r[1] = x ^ x;
    r[2] = ((x + 4) - 1) + 7;
    r[3] = -(-(2 * x * 3));
    r[4] = (x | 0) & (x | y);
    r[5] = x ^ -1;
    r[6] = (x << 2) << 3;
    r[7] = (x << 20) << 20;
}
