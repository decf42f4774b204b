// build: glslang -V --target-env vulkan1.2
// Loops without a hint go only if the code shrinks, as it does when the array that they index can be split.
// execute: 1 -> 1 0 7 14
// run: --passes=inline,scalar-replacement,ssa-rewrite,adce,simplify-cfg,unroll,scalar-replacement,ssa-rewrite
// CHECK-NOT: OpVariable %\w+ Function
// CHECK-COUNT 1: OpLoopMerge
// run: --passes=inline,scalar-replacement,ssa-rewrite,adce,simplify-cfg,unroll{unhinted=0}
// CHECK-COUNT 3: OpLoopMerge
#version 460
layout(std430, binding = 0) buffer Data { uint x, r[40]; };

void main() {
    uint parts[3], seed = x, sum = 0u;
    for (uint i = 0u; i < 3u; i++) parts[i] = seed << i;
    for (uint i = 0u; i < 3u; i++) sum += parts[i];
    for (uint i = 0u; i < 40u; i++) r[i] = sum * i;
}
