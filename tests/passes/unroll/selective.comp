// build: glslang -V -gVS --target-env vulkan1.2
// Of three hinted loops, one adds little and one frees an array. The last would only grow, and keeps its hint.
// execute: random
// run: -O --remarks
// STDERR: selective.comp:25: remark: not unrolled: the code would only grow
// CHECK-NOT: OpVariable %\w+ Function
// CHECK-COUNT 1: OpLoopMerge
// run: -O
// CHECK: OpLoopMerge .* Unroll
// run: -O --passes=unroll -O
// CHECK-NOT: OpLoopMerge
// run: --passes=ssa-rewrite,unroll
// CHECK-NOT: OpLoopMerge
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(std430, binding = 0) buffer Data { uint r[64]; };

void main() {
    [[unroll]] for (int i = 0; i < 4; i++) r[i] += r[i + 1];

    uint kept[24];
    [[unroll]] for (int i = 0; i < 24; i++) kept[i] = r[i] * r[i + 1] + r[i + 2];

    const uint weights[24] = uint[](1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1);
    [[unroll]] for (int i = 0; i < 24; i++) r[i] = r[i] * r[i + 1] + weights[i];
    r[63] = kept[3] + kept[23];
}
