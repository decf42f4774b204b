// build: glslang -V -gVS --target-env vulkan1.2
// execute: 0 1 2 3 4 -> 3 1 2 9 4
// run: --passes=ssa-rewrite,simplify
// CHECK-NOT: OpLoad %Big
// CHECK: (?P<part>%\w+) = OpLoad %int
// CHECK: OpStore %\w+ %int_9
// CHECK: OpStore %\w+ [[part]]
#version 460
layout(local_size_x = 1) in;
struct Big { int values[100]; };
layout(std430, binding = 0) buffer Data { int result; Big big; };

void main() {
    Big before = big;
    big.values[2] = 9;
    result = before.values[2];
}
