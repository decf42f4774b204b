// build: glslang -V --target-env vulkan1.2
// Equal values are shared with a dominator, in either operand order where that is allowed, and so are equal phis.
// execute: 5 3 -> 5 3 15 15 -2 2 2
// run: --passes=ssa-rewrite,gvn
// CHECK-COUNT 1: OpIMul
// CHECK-COUNT 2: OpISub
// CHECK-COUNT 1: OpPhi
#version 460
layout(std430, binding = 0) buffer Data { int a, b, r[5]; };

void main() {
    int x = a, y = b, p = 1, q = 1;
    r[0] = x * y;
    if (x > 0) { r[1] = y * x; p = q = x - y; }
    r[2] = y - x;
    r[3] = p;
    r[4] = q;
}
