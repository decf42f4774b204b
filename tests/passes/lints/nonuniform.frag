// A flat input is uniform in a quad, which is not enough for a descriptor.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[missing-nonuniform\]
// STDERR: `main` indexes the descriptors `tints`.*\[missing-nonuniform\]
// STDERR: `fetch` indexes the descriptors `images`.*\[missing-nonuniform\]
// STDERR-NOT: \[missing-nonuniform\]
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(binding = 0) uniform sampler2D images[];
layout(binding = 1) buffer Tints { vec4 values[]; } tints[];
layout(push_constant) uniform Settings { int count; };
layout(location = 0) flat in int material;
layout(location = 0) out vec4 color;

vec4 fetch(int index) { return texture(images[index], vec2(0)); }

void main()
{
    color = tints[material].values[0];
    color += fetch(material);
}
