// build: glslang -V -gVS --target-env vulkan1.2
// Sphere tracing of a distance field. One function is inlined many times, and a global carries its second result.
#version 460
layout(push_constant) uniform Frame { vec2 resolution; float time; } frame;
layout(location = 0) out vec4 colour;

int nearestMaterial;

float box(vec3 p, vec3 extent) {
    vec3 outside = abs(p) - extent;
    return length(max(outside, 0.0)) + min(max(outside.x, max(outside.y, outside.z)), 0.0);
}

void rotate(inout vec2 p, float angle) { p = cos(angle) * p + sin(angle) * vec2(p.y, -p.x); }

float field(vec3 p) {
    float ground = p.y + 1.0;
    rotate(p.xz, frame.time);
    float carved = max(box(p, vec3(0.75)), 0.95 - length(p));
    nearestMaterial = carved < ground ? 1 : 0;
    return min(ground, carved);
}

bool march(vec3 origin, vec3 direction, out float travelled) {
    travelled = 0.02;
    int steps = 0;
    do {
        float gap = field(origin + travelled * direction);
        if (gap < 1e-3) return true;
        travelled += gap;
    } while (++steps < 96 && travelled < 40.0);
    return false;
}

vec3 gradient(vec3 p) {
    vec3 slope;
    for (int axis = 0; axis < 3; axis++) {
        vec3 nudge = vec3(0.0);
        nudge[axis] = 1e-3;
        slope[axis] = field(p + nudge) - field(p - nudge);
    }
    return normalize(slope);
}

void main() {
    const vec3 eye = vec3(0.0, 0.5, 4.0), sun = normalize(vec3(1.0, 2.0, 1.0));
    vec3 direction = normalize(vec3((2.0 * gl_FragCoord.xy - frame.resolution) / frame.resolution.y, -2.0));
    float depth, ignored;
    if (!march(eye, direction, depth)) {
        colour = vec4(0.5, 0.7, 1.0, 1.0) - 0.4 * direction.y;
        return;
    }
    vec3 albedo = nearestMaterial == 1 ? vec3(0.9, 0.4, 0.1) : vec3(0.4);
    vec3 point = eye + depth * direction;
    float light = march(point, sun, ignored) ? 0.0 : max(dot(gradient(point), sun), 0.0);
    colour = vec4(albedo * (0.1 + light), 1.0);
}
