// build: glslang -V --target-env vulkan1.2
// A store goes if it is overwritten unread, or stores what is there. One that may have been read stays.
// execute: 0 0 9 -> 0 12 9 14 0 13
// run: --passes=ssa-rewrite,gvn
// CHECK-NOT: OpStore %\w+ %int_11
// CHECK-COUNT 1: OpStore %\w+ %int_12
// CHECK-COUNT 4: OpStore
#version 460
layout(std430, binding = 0) buffer Data { int i, a, b, c[2], r; };

void main() {
    int at = i;
    a = 11;
    b = b;
    a = 12;
    a = 12;
    c[0] = 13;
    r = c[at];
    c[0] = 14;
}
