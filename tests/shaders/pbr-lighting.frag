// build: glslang -V -gVS --target-env vulkan1.2
// Metallic-roughness shading with three kinds of light, filtered shadows and alpha masking.
#version 460
const float PI = 3.14159265;
const int DIRECTIONAL = 0, POINT = 1, SPOT = 2;
layout(constant_id = 0) const bool ALPHA_MASK = true;
layout(constant_id = 1) const int SHADOW_RADIUS = 1;

struct Light { vec3 position; int kind; vec3 direction; float range; vec3 colour; float cosCone; };
struct Surface { vec3 position; vec3 normal; vec3 albedo; float metallic; float roughness; };

layout(set = 0, binding = 0) uniform Scene { mat4 toShadow; vec3 eye; int lightCount; Light lights[16]; } scene;
layout(set = 0, binding = 1) uniform sampler2DShadow shadowMap;
layout(set = 1, binding = 0) uniform sampler2D albedoMap;
layout(set = 1, binding = 1) uniform sampler2D normalMap;
layout(set = 1, binding = 2) uniform sampler2D materialMap;
layout(location = 0) in vec3 worldPosition;
layout(location = 1) in mat3 tangentFrame;
layout(location = 4) in vec2 uv;
layout(location = 0) out vec4 colour;

vec3 unpackNormal(sampler2D map) {
    vec3 normal;
    normal.xy = texture(map, uv).xy * 2.0 - 1.0;
    normal.z = sqrt(max(1.0 - dot(normal.xy, normal.xy), 0.0));
    return normalize(tangentFrame * normal);
}

Surface readSurface() {
    vec4 albedo = texture(albedoMap, uv);
    if (ALPHA_MASK && albedo.a < 0.5) discard;
    vec2 material = texture(materialMap, uv).bg;
    return Surface(worldPosition, unpackNormal(normalMap), albedo.rgb, material.x, max(material.y, 0.045));
}

float distribution(float cosHalf, float alpha) {
    float denominator = cosHalf * cosHalf * (alpha * alpha - 1.0) + 1.0;
    return alpha * alpha / (PI * denominator * denominator);
}

float masking(float cosine, float alpha) {
    return 1.0 / (cosine + sqrt(mix(cosine * cosine, 1.0, alpha * alpha)));
}

vec3 brdf(Surface surface, vec3 toEye, vec3 toLight) {
    float cosLight = dot(surface.normal, toLight);
    if (cosLight <= 0.0) return vec3(0.0);
    vec3 halfway = normalize(toEye + toLight);
    float alpha = surface.roughness * surface.roughness;
    vec3 base = mix(vec3(0.04), surface.albedo, surface.metallic);
    vec3 fresnel = base + (1.0 - base) * pow(1.0 - max(dot(halfway, toEye), 0.0), 5.0);
    float visibility = masking(cosLight, alpha) * masking(abs(dot(surface.normal, toEye)), alpha);
    vec3 specular = fresnel * distribution(dot(surface.normal, halfway), alpha) * visibility;
    vec3 diffuse = (1.0 - fresnel) * (1.0 - surface.metallic) * surface.albedo / PI;
    return (diffuse + specular) * cosLight;
}

float shadow(vec3 position) {
    vec4 projected = scene.toShadow * vec4(position, 1.0);
    vec2 texel = 1.0 / vec2(textureSize(shadowMap, 0));
    float lit = 0.0, taps = 0.0;
    for (int y = -SHADOW_RADIUS; y <= SHADOW_RADIUS; y++) {
        for (int x = -SHADOW_RADIUS; x <= SHADOW_RADIUS; x++) {
            lit += textureLod(shadowMap, projected.xyz / projected.w + vec3(vec2(x, y) * texel, 0.0), 0.0);
            taps++;
        }
    }
    return lit / taps;
}

float attenuation(Light light, vec3 position, out vec3 toLight) {
    vec3 offset = light.position - position;
    toLight = normalize(offset);
    float strength = 1.0;
    switch (light.kind) {
    case DIRECTIONAL:
        toLight = -light.direction;
        return shadow(position);
    case SPOT:
        strength = smoothstep(light.cosCone, 1.0, dot(-toLight, light.direction));
    case POINT:
        strength *= clamp(1.0 - length(offset) / light.range, 0.0, 1.0) / dot(offset, offset);
        break;
    }
    return strength;
}

void main() {
    Surface surface = readSurface();
    vec3 toEye = normalize(scene.eye - surface.position);
    vec3 radiance = 0.03 * surface.albedo;
    for (int i = 0; i < scene.lightCount; i++) {
        vec3 toLight;
        float strength = attenuation(scene.lights[i], surface.position, toLight);
        if (strength > 0.0) radiance += brdf(surface, toEye, toLight) * scene.lights[i].colour * strength;
    }
    colour = vec4(radiance, 1.0);
}
