// dxc: -T ps_6_6
// Right result: the quad may part at the choice, so every pair of texture and sampler is sampled before it does.
Texture2D<float4> grass, rock;
SamplerState smooth, sharp;

float4 main(float2 uv : TEXCOORD, float slope : SLOPE) : SV_Target
{
    Texture2D<float4> ground = grass;
    SamplerState filter = smooth;
    if (slope > 0.5)
        ground = rock;
    if (uv.x > 0.5)
        filter = sharp;
    return ground.Sample(filter, uv);
}
