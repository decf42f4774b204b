// build: glslang -V --target-env vulkan1.2
// Each level has two members, but a whole copy would become 256 variables.
// run: --passes=scalar-replacement
// CHECK-COUNT 2: OpVariable %\w+ Function
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int x, y; };
struct S0 { int l, r; };
struct S1 { S0 l, r; };
struct S2 { S1 l, r; };
struct S3 { S2 l, r; };
struct S4 { S3 l, r; };
struct S5 { S4 l, r; };
struct S6 { S5 l, r; };
struct S7 { S6 l, r; };

void main() {
    S7 a, b;
    a.l.l.l.l.l.l.l.l = x;
    b = a;
    y = b.l.l.l.l.l.l.l.l;
}
