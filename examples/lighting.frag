// The shader that ./dev demo optimizes: a textured surface under a few point lights.
#version 460

struct Light { vec3 position; float range; vec3 colour; float power; };
struct Surface { vec3 position; vec3 normal; vec3 albedo; float shininess; };

layout(binding = 0) uniform Scene { vec3 eye; int lightCount; Light lights[8]; } scene;
layout(binding = 1) uniform sampler2D albedoMap;
layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 colour;

float falloff(float reach, float range) {
    float window = clamp(1.0 - reach / range, 0.0, 1.0);
    return window * window / (1.0 + reach * reach);
}

vec3 shade(Surface surface, Light light, vec3 toEye) {
    vec3 offset = light.position - surface.position;
    vec3 toLight = normalize(offset);
    float diffuse = dot(surface.normal, toLight);
    if (diffuse <= 0.0) return vec3(0.0);

    float specular = pow(max(dot(surface.normal, normalize(toLight + toEye)), 0.0), surface.shininess);
    return (surface.albedo * diffuse + specular) * light.colour * light.power * falloff(length(offset), light.range);
}

void main() {
    Surface surface = Surface(worldPosition, normalize(worldNormal), texture(albedoMap, uv).rgb, 32.0);
    vec3 toEye = normalize(scene.eye - surface.position);
    float eyeDistance = distance(scene.eye, surface.position); // never used, so the debugger is told that it is gone

    vec3 radiance = 0.05 * surface.albedo;
    for (int i = 0; i < scene.lightCount; i++) radiance += shade(surface, scene.lights[i], toEye);
    colour = vec4(radiance, 1.0);
}
