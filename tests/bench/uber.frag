// A forward-shading uber-shader, of the kind that an engine specializes once for each material and quality level.
#version 460

layout(constant_id = 0) const int SHADING_MODEL = 0; // standard, cloth, skin, hair, toon
layout(constant_id = 1) const int SHADOW_FILTER = 0; // none, hard, 3x3, soft
layout(constant_id = 2) const int FOG_MODEL = 0;     // none, linear, height, volumetric
layout(constant_id = 3) const int TONE_CURVE = 0;    // none, Reinhard, filmic
layout(constant_id = 4) const bool HAS_NORMAL_MAP = false;
layout(constant_id = 5) const bool HAS_PARALLAX = false;
layout(constant_id = 6) const bool IS_TRIPLANAR = false;
layout(constant_id = 7) const bool HAS_DETAIL = false;
layout(constant_id = 8) const bool HAS_CLEAR_COAT = false;
layout(constant_id = 9) const bool HAS_DECALS = false;
layout(constant_id = 10) const bool HAS_PROBES = false;
layout(constant_id = 11) const bool HAS_REFLECTIONS = false;
layout(constant_id = 12) const bool IS_WET = false;
layout(constant_id = 13) const bool IS_CUT_OUT = false;
layout(constant_id = 14) const bool HAS_LOCAL_LIGHTS = false;
layout(constant_id = 15) const bool HAS_EMISSION = false;

const float PI = 3.14159265;

struct Light { vec4 position; vec4 direction; vec4 color; mat4 toShadow; };
struct Decal { mat4 toDecal; vec4 tint; };
struct Surface { vec3 position; vec3 normal; vec3 tangent; vec3 view; vec3 albedo; float roughness; float metallic; };

layout(set = 0, binding = 0) uniform Frame {
    mat4 viewProjection;
    vec4 eye;
    vec4 fog;
    vec4 fogColor;
    vec4 harmonics[9];
    Light sun;
    int lightCount;
    int decalCount;
    float time;
    float exposure;
} frame;
layout(std430, set = 0, binding = 1) readonly buffer Lights { Light lights[]; };
layout(std430, set = 0, binding = 2) readonly buffer Decals { Decal decals[]; };
layout(set = 0, binding = 3) uniform sampler2D shadowMap;
layout(set = 0, binding = 4) uniform samplerCube environment;
layout(set = 0, binding = 5) uniform sampler2D sceneDepth;
layout(set = 0, binding = 6) uniform sampler2D sceneColor;
layout(set = 0, binding = 7) uniform sampler2D decalAtlas;
layout(set = 1, binding = 0) uniform Material { vec4 color; vec4 factors; vec4 emission; } material;
layout(set = 1, binding = 1) uniform sampler2D albedoMap;
layout(set = 1, binding = 2) uniform sampler2D normalMap;
layout(set = 1, binding = 3) uniform sampler2D surfaceMap;
layout(set = 1, binding = 4) uniform sampler2D detailMap;

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec4 worldTangent;
layout(location = 3) in vec2 texCoord;
layout(location = 0) out vec4 outColor;

float saturate(float x) { return clamp(x, 0.0, 1.0); }

float hash(vec3 p) {
    p = fract(p * 0.3183 + 0.1) * 17.0;
    return fract(p.x * p.y * p.z * (p.x + p.y + p.z));
}

float noise(vec3 p) {
    vec3 cell = floor(p), t = smoothstep(0.0, 1.0, fract(p));
    vec2 e = vec2(0.0, 1.0);
    float near = mix(mix(hash(cell + e.xxx), hash(cell + e.yxx), t.x), mix(hash(cell + e.xyx), hash(cell + e.yyx), t.x), t.y);
    float far = mix(mix(hash(cell + e.xxy), hash(cell + e.yxy), t.x), mix(hash(cell + e.xyy), hash(cell + e.yyy), t.x), t.y);
    return mix(near, far, t.z);
}

float turbulence(vec3 p) {
    float sum = 0.0, weight = 0.5;
    for (int octave = 0; octave < 4; octave++) {
        sum += weight * noise(p);
        p *= 2.03;
        weight *= 0.5;
    }
    return sum;
}

vec2 displace(vec2 uv, vec3 viewInTangentSpace) {
    vec2 stride = viewInTangentSpace.xy / viewInTangentSpace.z * material.factors.w / 16.0;
    float depth = 0.0, height = textureLod(surfaceMap, uv, 0.0).a, previous = height;
    for (int layer = 0; layer < 16 && depth < height; layer++) {
        uv -= stride;
        depth += 1.0 / 16.0;
        previous = height;
        height = textureLod(surfaceMap, uv, 0.0).a;
    }
    float after = height - depth, before = previous - depth + 1.0 / 16.0;
    return uv + stride * after / (after - before);
}

vec4 fetch(sampler2D map, vec2 uv) {
    if (!IS_TRIPLANAR)
        return texture(map, uv);
    vec3 weights = pow(abs(worldNormal), vec3(4.0));
    weights /= weights.x + weights.y + weights.z;
    return texture(map, worldPosition.yz) * weights.x + texture(map, worldPosition.zx) * weights.y +
           texture(map, worldPosition.xy) * weights.z;
}

void applyDecals(inout Surface surface) {
    for (int i = 0; i < frame.decalCount; i++) {
        vec3 local = (decals[i].toDecal * vec4(surface.position, 1.0)).xyz;
        if (any(greaterThan(abs(local), vec3(1.0))))
            continue;
        vec4 paint = textureLod(decalAtlas, local.xy * 0.5 + 0.5, 0.0) * decals[i].tint;
        float cover = paint.a * (1.0 - local.z * local.z);
        surface.albedo = mix(surface.albedo, paint.rgb, cover);
        surface.roughness = mix(surface.roughness, 0.6, cover);
    }
}

void applyRain(inout Surface surface) {
    float puddle = smoothstep(0.45, 0.6, turbulence(surface.position * 0.5)) * saturate(surface.normal.y);
    vec3 at = surface.position * 9.0 + vec3(0.0, frame.time * 3.0, 0.0);
    vec3 ripple = vec3(noise(at) - 0.5, 8.0, noise(at.zyx) - 0.5);
    surface.normal = normalize(mix(surface.normal, normalize(ripple), puddle));
    surface.albedo *= mix(0.8, 0.4, puddle);
    surface.roughness = mix(surface.roughness * 0.7, 0.04, puddle);
}

Surface readSurface(out float alpha) {
    Surface surface;
    surface.position = worldPosition;
    surface.view = normalize(frame.eye.xyz - worldPosition);
    surface.normal = normalize(worldNormal);
    surface.tangent = normalize(worldTangent.xyz);
    mat3 basis = mat3(surface.tangent, cross(surface.normal, surface.tangent) * worldTangent.w, surface.normal);
    vec2 uv = HAS_PARALLAX ? displace(texCoord, surface.view * basis) : texCoord;
    vec4 color = fetch(albedoMap, uv) * material.color;
    vec4 factors = fetch(surfaceMap, uv) * material.factors;
    alpha = color.a;
    surface.albedo = color.rgb;
    surface.roughness = max(factors.g, 0.04);
    surface.metallic = factors.b;
    if (HAS_NORMAL_MAP) {
        vec3 bump = fetch(normalMap, uv).xyz * 2.0 - 1.0;
        if (HAS_DETAIL)
            bump = normalize(vec3(bump.xy + fetch(detailMap, uv * 8.0).xy * 2.0 - 1.0, bump.z));
        surface.normal = normalize(basis * bump);
    }
    if (HAS_DETAIL)
        surface.albedo *= 0.5 + fetch(detailMap, uv * 8.0).b;
    if (HAS_DECALS)
        applyDecals(surface);
    if (IS_WET)
        applyRain(surface);
    return surface;
}

float isLit(vec3 at) { return step(at.z, textureLod(shadowMap, at.xy, 0.0).r); }

vec2 spiral(int index, float turn) {
    float angle = float(index) * 2.39996 + turn;
    return sqrt((float(index) + 0.5) / 16.0) * vec2(cos(angle), sin(angle));
}

float softShadow(vec3 at) {
    float turn = hash(at * 511.0) * 2.0 * PI, blockers = 0.0, depth = 0.0, lit = 0.0;
    for (int i = 0; i < 16; i++) {
        float found = textureLod(shadowMap, at.xy + spiral(i, turn) * 0.01, 0.0).r;
        if (found < at.z) {
            blockers += 1.0;
            depth += found;
        }
    }
    if (blockers == 0.0)
        return 1.0;
    float width = (at.z * blockers - depth) / depth * 0.05;
    for (int i = 0; i < 16; i++)
        lit += isLit(at + vec3(spiral(i, turn) * width, 0.0));
    return lit / 16.0;
}

float shadow(Light light, vec3 position) {
    vec4 clip = light.toShadow * vec4(position, 1.0);
    vec3 at = clip.xyz / clip.w;
    float lit = 0.0;
    switch (SHADOW_FILTER) {
    case 1:
        return isLit(at);
    case 2:
        for (int y = -1; y <= 1; y++) {
            for (int x = -1; x <= 1; x++)
                lit += isLit(at + vec3(x, y, 0.0) / 2048.0);
        }
        return lit / 9.0;
    case 3:
        return softShadow(at);
    }
    return 1.0;
}

vec3 fresnel(vec3 f0, float cosine) { return f0 + (1.0 - f0) * pow(1.0 - cosine, 5.0); }

vec3 microfacet(vec3 normal, vec3 view, vec3 toLight, float roughness, vec3 f0) {
    vec3 halfway = normalize(view + toLight);
    float a2 = roughness * roughness * roughness * roughness;
    float nh = saturate(dot(normal, halfway)), nv = abs(dot(normal, view)) + 1e-5, nl = saturate(dot(normal, toLight));
    float lobe = nh * nh * (a2 - 1.0) + 1.0;
    float visibility = 0.5 / (nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2));
    return fresnel(f0, saturate(dot(view, halfway))) * (a2 / (PI * lobe * lobe) * visibility * nl);
}

vec3 standardModel(Surface s, vec3 toLight) {
    vec3 diffuse = s.albedo * (1.0 - s.metallic) * saturate(dot(s.normal, toLight)) / PI;
    return diffuse + microfacet(s.normal, s.view, toLight, s.roughness, mix(vec3(0.04), s.albedo, s.metallic));
}

vec3 clothModel(Surface s, vec3 toLight) {
    float nh = saturate(dot(s.normal, normalize(s.view + toLight)));
    float nl = saturate(dot(s.normal, toLight)), nv = saturate(dot(s.normal, s.view));
    float sheen = (2.0 + 1.0 / s.roughness) * pow(max(1.0 - nh * nh, 1e-3), 0.5 / s.roughness) / (2.0 * PI);
    return (s.albedo / PI + sqrt(s.albedo) * sheen / (4.0 * (nl + nv - nl * nv) + 1e-4)) * nl;
}

vec3 skinModel(Surface s, vec3 toLight) {
    vec3 wrap = vec3(0.6, 0.3, 0.2);
    vec3 diffuse = clamp((dot(s.normal, toLight) + wrap) / ((1.0 + wrap) * (1.0 + wrap)), 0.0, 1.0);
    float through = pow(saturate(dot(s.view, -normalize(toLight + s.normal * 0.3))), 4.0);
    return s.albedo * (diffuse + wrap * through) / PI + 0.85 * microfacet(s.normal, s.view, toLight, s.roughness, vec3(0.028)) +
           0.15 * microfacet(s.normal, s.view, toLight, s.roughness * 0.5, vec3(0.028));
}

float strand(Surface s, vec3 toLight, float shift, float sharpness) {
    float along = dot(normalize(s.tangent + s.normal * shift), normalize(s.view + toLight));
    return smoothstep(-1.0, 0.0, along) * pow(sqrt(max(1.0 - along * along, 0.0)), sharpness);
}

vec3 hairModel(Surface s, vec3 toLight) {
    float jitter = noise(s.position * 200.0) * 0.2;
    return s.albedo * (mix(0.25, 1.0, saturate(dot(s.normal, toLight))) / PI + strand(s, toLight, jitter + 0.1, 16.0)) +
           0.2 * strand(s, toLight, jitter - 0.1, 90.0);
}

vec3 toonModel(Surface s, vec3 toLight) {
    float band = ceil(saturate(dot(s.normal, toLight)) * 3.0) / 3.0;
    float glint = step(0.98, dot(s.normal, normalize(s.view + toLight)));
    return s.albedo * band + glint + smoothstep(0.7, 0.75, 1.0 - dot(s.normal, s.view)) * band;
}

vec3 reflectance(Surface surface, vec3 toLight) {
    vec3 result;
    switch (SHADING_MODEL) {
    case 1: result = clothModel(surface, toLight); break;
    case 2: result = skinModel(surface, toLight); break;
    case 3: result = hairModel(surface, toLight); break;
    case 4: result = toonModel(surface, toLight); break;
    default: result = standardModel(surface, toLight);
    }
    if (HAS_CLEAR_COAT) {
        vec3 coat = normalize(worldNormal);
        result *= 1.0 - fresnel(vec3(0.04), saturate(dot(coat, surface.view)));
        result += microfacet(coat, surface.view, toLight, 0.1, vec3(0.04));
    }
    return result;
}

vec3 localLight(Surface surface, Light light) {
    vec3 offset = light.position.xyz - surface.position, toLight = normalize(offset);
    float squared = dot(offset, offset), window = saturate(1.0 - pow(squared / light.position.w, 2.0));
    float cone = smoothstep(light.direction.w, light.color.w, dot(-toLight, light.direction.xyz));
    return reflectance(surface, toLight) * light.color.rgb * (window * window * cone / squared) * shadow(light, surface.position);
}

vec3 traceReflection(Surface surface, vec3 fallback) {
    vec3 direction = reflect(-surface.view, surface.normal);
    vec3 at = surface.position + direction * hash(surface.position) * 0.1;
    for (int i = 0; i < 32; i++) {
        at += direction * 0.1 * float(i + 1);
        vec4 clip = frame.viewProjection * vec4(at, 1.0);
        vec3 screen = clip.xyz / clip.w;
        if (any(greaterThan(abs(screen.xy), vec2(1.0))))
            break;
        if (textureLod(sceneDepth, screen.xy * 0.5 + 0.5, 0.0).r < screen.z)
            return mix(textureLod(sceneColor, screen.xy * 0.5 + 0.5, 0.0).rgb, fallback, dot(screen.xy, screen.xy) * 0.5);
    }
    return fallback;
}

vec3 ambient(Surface surface) {
    vec3 n = surface.normal, irradiance = frame.harmonics[0].rgb;
    if (!HAS_PROBES)
        return surface.albedo * irradiance;
    irradiance += frame.harmonics[1].rgb * n.y + frame.harmonics[2].rgb * n.z + frame.harmonics[3].rgb * n.x;
    irradiance += frame.harmonics[4].rgb * n.y * n.x + frame.harmonics[5].rgb * n.y * n.z + frame.harmonics[7].rgb * n.z * n.x;
    irradiance += frame.harmonics[6].rgb * (3.0 * n.z * n.z - 1.0) + frame.harmonics[8].rgb * (n.x * n.x - n.y * n.y);
    vec3 mirror = textureLod(environment, reflect(-surface.view, n), surface.roughness * 8.0).rgb;
    if (HAS_REFLECTIONS)
        mirror = traceReflection(surface, mirror);
    vec3 f0 = mix(vec3(0.04), surface.albedo, surface.metallic);
    return surface.albedo * (1.0 - surface.metallic) * irradiance + mirror * fresnel(f0, saturate(dot(n, surface.view)));
}

vec3 applyFog(vec3 color, Surface surface) {
    float range = distance(frame.eye.xyz, surface.position), clear = 1.0;
    if (FOG_MODEL == 1) {
        clear = saturate((frame.fog.y - range) / (frame.fog.y - frame.fog.x));
    } else if (FOG_MODEL == 2) {
        float rise = -surface.view.y * frame.fog.w;
        clear = exp(-frame.fog.z * exp(-frame.eye.y * frame.fog.w) * (1.0 - exp(-range * rise)) / rise);
    } else if (FOG_MODEL == 3) {
        for (int i = 0; i < 8; i++) {
            vec3 at = mix(surface.position, frame.eye.xyz, (float(i) + 0.5) / 8.0);
            float passed = exp(-turbulence(at * 0.1 + frame.time * 0.05) * frame.fog.z * range / 8.0);
            color = mix(frame.fogColor.rgb * (0.3 + shadow(frame.sun, at)), color, passed);
        }
    }
    return mix(frame.fogColor.rgb, color, clear);
}

vec3 mapTones(vec3 color) {
    color *= frame.exposure;
    if (TONE_CURVE == 1)
        return color / (1.0 + dot(color, vec3(0.2126, 0.7152, 0.0722)));
    if (TONE_CURVE == 2)
        return clamp(color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14), 0.0, 1.0);
    return color;
}

void main() {
    float alpha;
    Surface surface = readSurface(alpha);
    if (IS_CUT_OUT && alpha < 0.5)
        discard;
    vec3 color = ambient(surface);
    color += reflectance(surface, -frame.sun.direction.xyz) * frame.sun.color.rgb * shadow(frame.sun, surface.position);
    if (HAS_LOCAL_LIGHTS) {
        for (int i = 0; i < frame.lightCount; i++)
            color += localLight(surface, lights[i]);
    }
    if (HAS_EMISSION)
        color += material.emission.rgb * (1.0 + material.emission.w * sin(frame.time));
    if (FOG_MODEL != 0)
        color = applyFog(color, surface);
    outColor = vec4(mapTones(color), alpha);
}
