// Only legalization makes this legal.
Texture2D day : register(t0);
Texture2D night : register(t1);
SamplerState bilinear : register(s2);

float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    Texture2D sky = day;
    if (uv.x > 0.5)
        sky = night;
    return sky.SampleLevel(bilinear, uv, 0);
}
