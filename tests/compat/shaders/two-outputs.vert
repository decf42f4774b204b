#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 tint;
layout(location = 1) out vec2 uv;

void main()
{
    tint = sin(position);
    uv = position.xy;
    gl_Position = position;
    gl_PointSize = 2.0;
}
