// The index of the vertex is no part of a location.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=analyze-live-inputs
// STDERR: --live-built-ins=PointSize --live-locations=3\b
#version 460
layout(triangles) in;
layout(points, max_vertices = 1) out;
layout(location = 2) in vec4 offsets[][2];
void main()
{
    gl_Position = gl_in[0].gl_Position + offsets[2][1] * gl_in[1].gl_PointSize;
    EmitVertex();
}
