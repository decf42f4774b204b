// build: glslang -V --target-env vulkan1.2
// Two bindings, or two elements of an array of them, may be one buffer, unless it is restrict.
// Two members of one buffer never overlap.
// run: --passes=gvn
// CHECK: (?P<first>%\w+) = OpLoad
// CHECK-NOT: OpLoad
// CHECK: OpStore %\w+ %int_11
// CHECK: OpLoad
// CHECK-NOT: OpLoad
// CHECK: OpStore %\w+ [[first]]
// CHECK-COUNT 1: OpLoad
#version 460
layout(std430, binding = 0) buffer A { int x, y, z; } a;
layout(std430, binding = 1) readonly buffer B { int x; } b;
layout(std430, binding = 2) restrict buffer C { int x; } c;
layout(std430, binding = 3) buffer E { int x, y; } e[2];

void main() {
    a.x = 11;
    a.y = 12;
    c.x = b.x;
    a.z = a.x;
    e[0].x = b.x;
    e[1].y = c.x;
    a.y = e[0].x;
}
