// build: glslang -V --target-env vulkan1.2
// Right result: comparisons use all 64 bits and the opcode's signedness, and fold to constants:
// r = {0, 1, 1, 0, 1, 2}.
// execute: -> 0 1 1 0 1 2
// run: --passes=ssa-rewrite,sccp,adce
// CHECK-NOT: Op[US]?(IEqual|LessThan|GreaterThan|Select|BranchConditional)
// CHECK-COUNT 6: OpStore %\w+ %int_[012]$
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int r[6]; };

void main() {
    uint64_t above = 0x100000005ul, five = 5ul;
    int64_t minusOne = -1l, edge = 0x80000000l;
    r[0] = above == five ? 1 : 0;
    r[1] = above > 0xfffffffful ? 1 : 0;
    r[2] = minusOne < edge ? 1 : 0;
    r[3] = uint64_t(minusOne) < above ? 1 : 0;
    r[4] = edge > 0l ? 1 : 0;
    if (above - five == 0ul) r[5] = 1; else r[5] = 2;
}
