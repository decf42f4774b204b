// build: glslang -V --target-env vulkan1.2
// needs: glslang 14.1
// Right result: each subgroupAdd runs with the invocations it had in the source: none is moved past a loop
// merge or shared with another. With key = {5, 7, 5, 5} in one subgroup, peers = {3, 1, 3, 3} and odd = {0, 2, 0, 2}.
// execute: 5 7 5 5 -> _ _ _ _ 3 1 3 3 0 2 0 2 4 4 4 4
// run: --passes=inline,scalar-replacement,ssa-rewrite,gvn,adce,simplify-cfg,unroll,licm
// CHECK-COUNT 2: OpGroupNonUniformIAdd
// CHECK: OpLoopMerge (?P<merge>%\w+)
// CHECK: OpGroupNonUniformBroadcastFirst
// CHECK: OpGroupNonUniformIAdd
// CHECK: [[merge]] = OpLabel
// run: -O
// CHECK-COUNT 2: OpGroupNonUniformIAdd
// CHECK: OpLoopMerge (?P<merge>%\w+)
// CHECK: OpGroupNonUniformBroadcastFirst
// CHECK: OpGroupNonUniformIAdd
// CHECK: [[merge]] = OpLabel
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_maximal_reconvergence : require
layout(local_size_x = 4) in;
layout(std430, binding = 0) buffer Data { uint key[4]; uint peers[4]; uint odd[4]; uint everyone[4]; };

uint countEqual(uint mine) {
    for (;;) {
        if (subgroupBroadcastFirst(mine) == mine) return subgroupAdd(1u);
    }
}

void main() [[maximally_reconverges]] {
    uint lane = gl_LocalInvocationID.x;
    everyone[lane] = subgroupAdd(1u);
    if ((lane & 1u) == 1u) odd[lane] = subgroupAdd(1u);
    peers[lane] = countEqual(key[lane]);
}
