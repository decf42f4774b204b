// build: glslang -V -gVS --target-env vulkan1.1
// `table` and the column-indexed `m` stay in memory and keep their DebugDeclare. `sum` loses its own.
// execute: 1 -> 1 7
// run: --passes=ssa-rewrite
// CHECK-COUNT 2: DebugDeclare
// CHECK-COUNT 1: DebugDeclare %\w+ %table
// CHECK-COUNT 1: DebugDeclare %\w+ %m\b
// run: --passes=ssa-rewrite
// CHECK: (?P<sum>%\w+) = OpIAdd
// CHECK: DebugValue %\w+ [[sum]]
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
void main() {
    int table[2] = int[2](4, 5);
    mat2 m = mat2(2.0);
    int sum = table[x] + int(m[x].y);
    y = sum;
}
