// Each index is marked, or uniform among the invocations that use it together.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[missing-nonuniform\]
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(binding = 0) uniform sampler2D images[];
layout(binding = 1) buffer Tints { vec4 values[]; } tints[];
layout(push_constant) uniform Settings { int count; };
layout(location = 0) flat in int material;
layout(location = 0) out vec4 color;

vec4 fetch(int index) { return textureLod(images[index], vec2(0), 0); }

void main()
{
    color = texture(images[nonuniformEXT(material)], vec2(0)) + tints[nonuniformEXT(material)].values[0];
    color += tints[count].values[material] + fetch(subgroupBroadcastFirst(material));
    if (material > 0) {
        for (int i = 0; i < count; i++) {
            if (i == material)
                break;
            color += fetch(count > 4 ? i : i + 1);
        }
    }
}
