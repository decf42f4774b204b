// build: glslang -V --target-env vulkan1.2
// With hinted=0, a hinted loop that would grow stays.
// run: --passes=ssa-rewrite,unroll{hinted=0}
// CHECK: OpLoopMerge
// run: --passes=ssa-rewrite,unroll
// CHECK-NOT: OpLoopMerge
// CHECK-COUNT 40: OpStore
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(std430, binding = 0) buffer Data { int r[40]; };

void main() {
    [[unroll]] for (int i = 0; i < 40; i++) r[i] += i;
}
