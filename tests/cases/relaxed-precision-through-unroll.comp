// build: glslang -V --target-env vulkan1.2
// Right result: every copy of the mediump multiply and add made by unrolling carries RelaxedPrecision
// exactly once. With taps = {1, 2, 3, 4, 5}, blurred = 8.0625.
// execute: 1.0 2.0 3.0 4.0 5.0 -> _ _ _ _ _ 8.0625
// run: --passes=ssa-rewrite,unroll,simplify-cfg
// CHECK-COUNT 13: OpDecorate %\d+ RelaxedPrecision
// CHECK-NOT: OpLoopMerge
// CHECK-COUNT 4: OpFMul
// CHECK-COUNT 4: OpFAdd
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { mediump float taps[5]; mediump float blurred; };

void main() {
    mediump float level = taps[0];
    [[unroll]] for (int t = 1; t < 5; t++) {
        level = level * 0.5 + taps[t];
    }
    blurred = level;
}
