#version 460
#extension GL_GOOGLE_include_directive : require

#include "palette.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
    float radius = distance(uv, vec2(0.5));
    float disc = 1.0 - smoothstep(0.29, 0.3, radius);
    colour = vec4(mix(PAPER, INK, disc), 1.0);
}
