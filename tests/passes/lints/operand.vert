// Instances differ within a draw, and so may subgroups.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[divergent-operand\]
// STDERR: in `main`, an index into push constants must be the same for the whole draw.*\[divergent-operand\]
// STDERR: in `offset`.*\[divergent-operand\]
// STDERR-NOT: \[divergent-operand\]
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
layout(push_constant) uniform Settings { vec4 offsets[4]; };
vec4 offset(int index) { return offsets[index]; }

void main()
{
    gl_Position = offsets[subgroupBroadcastFirst(gl_InstanceIndex)];
    gl_Position += offset(gl_VertexIndex);
}
