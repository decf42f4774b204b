// Only what is read is live, but a dynamic index may read all of its array. The rasterizer reads the built-ins.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=analyze-live-inputs
// STDERR: --live-built-ins=PointSize,ClipDistance,CullDistance --live-locations=2,4-6,9-10,13,20\b
#version 460
layout(location = 0) in vec4 unread;
layout(location = 1) in mat3 frame;
layout(location = 4) in float weights[3];
layout(location = 7) flat in dvec4 wide[2];
layout(location = 12) in Block {
    vec4 first;
    flat int index;
    layout(location = 20) vec4 moved;
    vec4 last;
};
layout(location = 0) out vec4 colour;
void main() { colour = frame[1].x * weights[index & 1] * float(wide[1].x) * moved; }
