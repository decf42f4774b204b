// build: glslang -V --target-env vulkan1.2
// Each copy keeps its own break and continue, and what follows the loop sees the trip that left it.
// execute: 2 1 -> 2 1 102 2 1
// execute: 9 9 -> 9 9 96 4 0
// execute: 0 3 -> 0 3 100 0 0
// run: --passes=inline,scalar-replacement,ssa-rewrite,adce,simplify-cfg,unroll
// CHECK-NOT: OpSLessThan
// CHECK-COUNT 8: OpIEqual
// run: --passes=ssa-rewrite,unroll
// CHECK-NOT: OpSLessThan
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(std430, binding = 0) buffer Data { int stop, skip, r[3]; };

void main() {
    int sum = 0, i;
    [[unroll]] for (i = 0; i < 4; i++) {
        if (i == skip) { r[2] += 1; continue; }
        if (i == stop) { sum += 100; break; }
        sum += i * 10 + stop;
    }
    int reached = i;
    r[0] = sum;
    r[1] = reached;
}
