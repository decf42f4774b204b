// Inlining and promotion are enough to make this legal.
Texture2D albedo : register(t0);
SamplerState bilinear : register(s1);

struct Material {
    Texture2D image;
    SamplerState filter;
};

float4 tap(Material material, float2 at) { return material.image.Sample(material.filter, at); }

float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    Material material = {albedo, bilinear};
    return tap(material, uv);
}
