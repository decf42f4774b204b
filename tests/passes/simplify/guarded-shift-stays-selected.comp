// build: glslang -V --target-env vulkan1.2
// A shift by 32 or more is poison. A select hides that, and an and would pass it on to the branch.
// execute: 40 255 -> _ _ 0 1
// run: --passes=ssa-rewrite,gvn,simplify-cfg{flatten=8},simplify
// CHECK-NOT: OpLogical(And|Or)
// CHECK: OpSelect %bool %\w+ %\w+ %false
// CHECK-NOT: OpLogical(And|Or)
// CHECK: OpSelect %bool
// CHECK-NOT: OpLogical(And|Or)
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint bit, mask, is_set, is_clear; };

void main() {
    uint n = bit, m = mask;
    if (n < 32 && (m >> n & 1) != 0) is_set = 1;
    if (n >= 32 || (m >> n & 1) == 0) is_clear = 1;
}
