// build: glslang -V -gVS --target-env vulkan1.2
// execute: 1 2 0.5 -> _ _ _ 0 5 1 9
// run: --passes=ssa-rewrite,simplify
// CHECK-NOT: OpLogicalNot|OpINotEqual
// CHECK: OpSGreaterThanEqual
// CHECK: OpFUnordGreaterThanEqual
// CHECK-NOT: OpLogicalNot|OpINotEqual
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int a, b; float f; int r[4]; };

void main() {
    int x = a, y = b;
    r[0] = int(!(x < y));
    bool same = x == y;
    if (!same) r[1] = 5; else r[1] = int(same);
    r[2] = int(!(f < 0.25));
    r[3] = int(x > 0) != 0 ? 9 : 4;
}
