#version 450
// Has one of each thing that an option preserves, and a fault that a lint reports.
layout(constant_id = 1) const int steps = 3;
layout(constant_id = 2) const double gain = 2.0lf;
layout(constant_id = 3) const int unused_constant = 4;
layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1) uniform sampler2D unused_texture;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec2 unused_input;
layout(location = 0) out vec4 color;

vec4 tap(vec2 at)
{
    if (at.x < 0.0)
        return vec4(0);
    return texture(albedo, at);
}

void main()
{
    vec4 dead = texture(unused_texture, unused_input) * unused_constant;
    color = tap(uv) * float(gain) * steps;
}
