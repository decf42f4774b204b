// build: glslang -V -gVS --target-env vulkan1.2
// execute: 0 0 2 -> 9 10 2
// gvn erases the first store, and `s.a` then stays in memory. The debugger must not go on showing the second constant.
// run: --passes=gvn,scalar-replacement
// CHECK-NOT: DebugValue %\w+ %int_8
// CHECK: OpStore %\w+ %int_77
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int first, second, i; };
struct S { int a[4]; int b; };

void main() {
    S s = S(int[4](1, 2, 3, 4), 5);
    s = S(int[4](6, 7, 8, 9), 10);
    s.a[i & 3] = 77;
    first = s.a[(i + 1) & 3];
    second = s.b;
}
