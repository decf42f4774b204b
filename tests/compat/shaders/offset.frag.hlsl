// Vulkan wants the offset to be a constant.
Texture2D albedo : register(t0);
SamplerState bilinear : register(s1);

float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    return albedo.Sample(bilinear, uv, int2(uv));
}
