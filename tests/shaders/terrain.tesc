// build: glslang -V -gVS --target-env vulkan1.2
// Subdivides each edge of a terrain patch by its size on screen, and drops patches behind the camera.
#version 460
layout(vertices = 4) out;
layout(set = 0, binding = 0) uniform Camera { mat4 view; float pixelsPerUnit; float edgePixels; } camera;
layout(location = 0) in vec2 inUv[];
layout(location = 0) out vec2 outUv[];
layout(location = 1) patch out float detail;

vec3 inView(int corner) { return (camera.view * gl_in[corner].gl_Position).xyz; }

float edgeLevel(int from, int to) {
    vec3 a = inView(from), b = inView(to);
    float pixels = camera.pixelsPerUnit * distance(a, b) / max(length(0.5 * (a + b)), 0.1);
    return clamp(pixels / camera.edgePixels, 1.0, 64.0);
}

bool isBehindCamera() {
    for (int corner = 0; corner < 4; corner++) {
        if (inView(corner).z < 0.0) return false;
    }
    return true;
}

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    outUv[gl_InvocationID] = inUv[gl_InvocationID];
    gl_TessLevelOuter[gl_InvocationID] = isBehindCamera() ? 0.0 : edgeLevel((gl_InvocationID + 3) % 4, gl_InvocationID);
    barrier();
    if (gl_InvocationID == 0) {
        vec2 inner;
        inner.x = max(gl_TessLevelOuter[1], gl_TessLevelOuter[3]);
        inner.y = max(gl_TessLevelOuter[0], gl_TessLevelOuter[2]);
        gl_TessLevelInner[0] = inner.x;
        gl_TessLevelInner[1] = inner.y;
        detail = log2(max(inner.x, inner.y) + 1.0);
    }
}
