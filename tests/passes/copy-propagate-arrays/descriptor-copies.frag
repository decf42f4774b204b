// build: glslang -V --target-env vulkan1.2
// A copy from a descriptor that is chosen at run time goes if it is read in the same loop, and stays if it is read after
// that loop. If the index is marked as not uniform, so are the pointer and the load that replace the copy.
// run: --passes=ssa-rewrite,copy-propagate-arrays
// CHECK-NOT: %(inside|marked) = OpVariable
// CHECK: %outside = OpVariable
// run: --passes=ssa-rewrite,copy-propagate-arrays
// CHECK-COUNT 3: OpDecorate %\w+ NonUniform
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(binding = 0) uniform Palette { vec4 colours[4]; } palettes[];
layout(location = 0) flat in uvec2 id;
layout(location = 0) out vec4 colour;

void main() {
    vec4 marked[4] = palettes[nonuniformEXT(id.x)].colours;
    vec4 outside[4];
    for (;;) {
        uint first = subgroupBroadcastFirst(id.x);
        if (first == id.x) {
            vec4 inside[4] = palettes[first].colours;
            colour = inside[id.y];
            outside = palettes[first].colours;
            break;
        }
    }
    colour += outside[id.y] + marked[id.y];
}
