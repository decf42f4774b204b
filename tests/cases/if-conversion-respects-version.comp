// build: glslang -V --target-env vulkan1.0
// Right result: still valid SPIR-V 1.0 (no OpSelect of a struct or matrix, none of a vector with a scalar condition), and the
// guarded load, division and atomic stay guarded. With n = 0 and slot = 1000000: r = {7, 2, 4, 0} and hits = 0.
// execute: 0 1000000 -> _ _ 7 2 4 0 0
// run: -O
// CHECK-NOT: OpSelect %(Pair|mat2)|OpSDiv %int %\w+ %\d|OpAtomicIAdd
// CHECK: OpBranchConditional
// CHECK: OpINotEqual|OpIEqual
// CHECK-NOT: OpSDiv %int %\w+ %\d|OpAtomicIAdd
// CHECK: OpBranchConditional
// CHECK: OpAccessChain %\w+ %_ %int_4
// CHECK-NOT: OpLabel
// CHECK: OpSDiv
// CHECK-NOT: OpLabel
// CHECK: OpAtomicIAdd
#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int n; int slot; int r[4]; int hits; int table[4]; };
struct Pair { int a; int b; };

void main() {
    int count = n;
    ivec2 v; Pair p; mat2 m;
    Pair first = Pair(count, 1), second = Pair(2, count);
    if (count > 0) { v = ivec2(1, 2); p = first; m = mat2(3.0); }
    else { v = ivec2(3, 4); p = second; m = mat2(4.0); }
    int guarded = 0;
    if (count != 0) guarded = table[slot] / count + atomicAdd(hits, 1);
    r[0] = v.x + v.y;
    r[1] = p.a + p.b;
    r[2] = int(determinant(m)) / 4;
    r[3] = guarded;
}
