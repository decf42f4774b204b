// build: glslang -V --target-env vulkan1.2
// Right result: folding keeps wrap-around and truncation. With u = 40, lowest = -2147483648 and s = 29,
// r = {-5, 536870907, -715827882, 24, 1500000000, 0, 3}.
// execute: 40 -2147483648 29 -> _ _ _ -5 536870907 -715827882 24 1500000000 0 3
// run: --passes=ssa-rewrite,simplify
// CHECK: OpUDiv
// CHECK: OpSNegate
// CHECK: OpSNegate
// CHECK: OpUDiv
// CHECK: OpSNegate
// CHECK: OpSDiv
// CHECK: OpSDiv
// CHECK: OpIMul
// CHECK-NOT: OpSMod|OpShiftLeftLogical
// CHECK: OpStore %\w+ %int_1500000000
// CHECK-NOT: OpShiftLeftLogical
// CHECK: OpStore %\w+ %int_0
// CHECK: OpIMul
// CHECK: OpUDiv
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint u; int lowest; int s; int r[7]; };

void main() {
    r[0] = int(-(u / 8u));
    r[1] = int((-u) / 8u);
    r[2] = (-lowest) / 3;
    r[3] = (s / 8) * 8;
    int dividend = 1500000000, divisor = 1900000000;
    r[4] = dividend % divisor;
    r[5] = int((u << 20) << 20);
    r[6] = int((u * 0x10000000u + 0xb0000000u) / 0x10000000u);
}
