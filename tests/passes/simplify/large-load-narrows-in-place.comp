// build: glslang -V -gVS --target-env vulkan1.2
// execute: 1 2 3 4 -> 1 2 9 4 3
// run: --passes=ssa-rewrite,simplify
// CHECK-NOT: OpLoad %Big
// CHECK: (?P<part>%\w+) = OpLoad %int
// CHECK: OpStore %\w+ %int_9
// CHECK: OpStore %\w+ [[part]]
#version 460
layout(local_size_x = 1) in;
struct Big { int values[4]; };
layout(std430, binding = 0) buffer Data { Big big; int result; };

void main() {
    Big before = big;
    big.values[2] = 9;
    result = before.values[2];
}
