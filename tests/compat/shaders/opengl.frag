#version 450
// OpenGL allows a struct of samplers, and Vulkan does not.
struct Material {
    sampler2D albedo;
    sampler2D glow;
};
layout(location = 0) uniform Material material;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    color = texture(material.albedo, uv) + texture(material.glow, uv);
}
