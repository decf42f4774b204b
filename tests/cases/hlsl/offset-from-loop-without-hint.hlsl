// dxc: -T ps_6_6
// Right result: the loop is unrolled, as DXC does for Direct3D, since nothing else makes the offsets constant.
Texture2D<float4> source;
SamplerState nearest;

float4 main(float2 uv : TEXCOORD) : SV_Target
{
    float4 sum = 0;
    for (int x = -2; x <= 2; x++)
        sum += source.SampleLevel(nearest, uv, 0, int2(x, 0));
    return sum;
}
