// build: glslang -V -gVS --target-env vulkan1.2
// execute: random floats
// Tests bounding spheres against six planes, and picks a level of detail for those that are visible.
#version 460
layout(local_size_x = 64) in;
struct Instance { vec4 sphere; vec4 rotation; vec4 placement; };
layout(std430, binding = 0) readonly buffer Camera { vec4 planes[6]; vec4 eye; };
layout(std430, binding = 1) readonly buffer Instances { Instance instances[]; };
layout(std430, binding = 2) writeonly buffer Draws { vec2 levelAndDistance[]; };

struct Sphere { vec3 centre; float radius; };

vec3 rotate(vec3 v, vec4 q) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

Sphere worldBounds(Instance instance) {
    Sphere bounds;
    bounds.centre = rotate(instance.sphere.xyz, normalize(instance.rotation)) * instance.placement.w;
    bounds.centre += 4.0 * instance.placement.xyz - 2.0;
    bounds.radius = instance.sphere.w * instance.placement.w;
    return bounds;
}

bool isVisible(Sphere bounds) {
    for (int i = 0; i < 6; i++) {
        if (dot(planes[i], vec4(bounds.centre, 1.0)) < -bounds.radius) return false;
    }
    return true;
}

int levelOfDetail(float coverage) {
    const float thresholds[4] = float[](0.4, 0.2, 0.1, 0.05);
    int level = 0;
    while (level < 4 && coverage < thresholds[level]) level++;
    return level;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    Sphere bounds = worldBounds(instances[index]);
    vec2 result = vec2(-1.0, 0.0);
    if (isVisible(bounds)) {
        result.y = distance(bounds.centre, eye.xyz);
        result.x = float(levelOfDetail(bounds.radius / result.y));
    }
    levelAndDistance[index] = result;
}
