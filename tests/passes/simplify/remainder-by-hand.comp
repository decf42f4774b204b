// With a divisor of zero the first difference is still x, where a remainder would be undefined.
// build: glslang -V -gVS --target-env vulkan1.2
// execute: 17 5 -> _ _ 2 3
// run: --passes=ssa-rewrite,simplify
// CHECK: OpUDiv
// CHECK: OpUMod %uint %\w+ %uint_7
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint a, b, r[2]; };

void main() {
    uint x = a, y = b;
    r[0] = x - x / y * y;
    r[1] = x - x / 7u * 7u;
}
