// build: glslang -V --target-env vulkan1.2
// Right result: the buffer is read inside the loop. After it, `first` differs between invocations.
// needs: glslang 14.1
// run: -O
// CHECK: OpLoopMerge
// CHECK: OpAccessChain \S+ %materials
// CHECK: OpBranch
// CHECK-NOT: OpAccessChain \S+ %materials
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_maximal_reconvergence : require
struct Material { vec4 base; vec4 glow; };
layout(binding = 0) readonly buffer Materials { Material m; } materials[];
layout(location = 0) flat in uint id;
layout(location = 0) out vec4 colour;
void main() [[maximally_reconverges]]
{
    Material m;
    for (;;) {
        uint first = subgroupBroadcastFirst(id);
        if (first == id) { m = materials[first].m; break; }   // the index is the same in the whole tangle here
    }
    colour = m.base + m.glow;                                   // and here it is not
}
