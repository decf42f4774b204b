// build: glslang -V -gVS --target-env vulkan1.2
// Gives each corner its distance to the opposite edge, and sends the triangle to every viewport that it faces.
#version 460
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 3) out;
layout(set = 0, binding = 0) uniform Views { mat4 viewProjection[2]; vec2 viewport; } views;
layout(location = 0) in vec3 normals[];
layout(location = 0) out vec3 normal;
layout(location = 1) noperspective out vec3 edgeDistance;

vec2 toScreen(vec4 clip) { return views.viewport * clip.xy / clip.w; }

float signedArea(vec2 corners[3]) {
    vec2 a = corners[1] - corners[0], b = corners[2] - corners[0];
    return a.x * b.y - a.y * b.x;
}

void emit(int corner, vec4 clip, float height) {
    vec3 distances = vec3(0.0);
    distances[corner] = height;
    edgeDistance = distances;
    normal = normals[corner];
    gl_Position = clip;
    gl_ViewportIndex = gl_InvocationID;
    EmitVertex();
}

void main() {
    vec4 clip[3];
    vec2 screen[3];
    for (int i = 0; i < 3; i++) {
        clip[i] = views.viewProjection[gl_InvocationID] * gl_in[i].gl_Position;
        screen[i] = toScreen(clip[i]);
    }
    float area = signedArea(screen);
    if (area <= 0.0) return;
    emit(0, clip[0], area / distance(screen[1], screen[2]));
    emit(1, clip[1], area / distance(screen[2], screen[0]));
    emit(2, clip[2], area / distance(screen[0], screen[1]));
    EndPrimitive();
}
