// A lit, textured surface, for measuring hot reload. Both DXC and Slang read it.

struct Light {
    float4 positionAndRange;
    float4 colour;
};

struct Surface {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

[[vk::binding(0)]] cbuffer Scene {
    float4 eye;
    uint lightCount;
};
[[vk::binding(1)]] StructuredBuffer<Light> lights;
[[vk::binding(2)]] Texture2D albedoMap;
[[vk::binding(3)]] Texture2D roughMetalMap;
[[vk::binding(4)]] SamplerState trilinear;

static const float PI = 3.14159265;

float distribution(float cosHalf, float roughness)
{
    float alphaSquared = pow(roughness, 4);
    float base = cosHalf * cosHalf * (alphaSquared - 1) + 1;
    return alphaSquared / (PI * base * base);
}

float masking(float cosine, float roughness)
{
    float k = (roughness + 1) * (roughness + 1) / 8;
    return cosine / lerp(k, 1, cosine);
}

float3 reflected(float3 normal, float3 toEye, float3 toLight, float3 albedo, float roughness, float metal)
{
    float3 halfway = normalize(toEye + toLight);
    float cosEye = max(dot(normal, toEye), 1e-4);
    float cosLight = max(dot(normal, toLight), 1e-4);
    float3 headOn = lerp(float3(0.04, 0.04, 0.04), albedo, metal);
    float3 fresnel = headOn + (1 - headOn) * pow(1 - saturate(dot(halfway, toEye)), 5);
    float facets = distribution(saturate(dot(normal, halfway)), roughness) * masking(cosEye, roughness) *
                   masking(cosLight, roughness);
    return ((1 - fresnel) * (1 - metal) * albedo / PI + fresnel * facets / (4 * cosEye * cosLight)) * cosLight;
}

float4 main(Surface surface) : SV_Target
{
    float4 albedo = albedoMap.Sample(trilinear, surface.uv);
    float2 roughMetal = roughMetalMap.Sample(trilinear, surface.uv).gb;
    float3 normal = normalize(surface.normal);
    float3 toEye = normalize(eye.xyz - surface.position);
    float3 total = 0.03 * albedo.rgb;
    for (uint i = 0; i < lightCount; i++) {
        float3 offset = lights[i].positionAndRange.xyz - surface.position;
        float falloff = saturate(1 - length(offset) / lights[i].positionAndRange.w);
        total += lights[i].colour.rgb * falloff * falloff *
                 reflected(normal, toEye, normalize(offset), albedo.rgb, roughMetal.x, roughMetal.y);
    }
    return float4(total / (total + 1), albedo.a);
}
