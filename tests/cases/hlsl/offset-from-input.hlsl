// dxc: -T ps_6_6 -fspv-debug=vulkan-with-source
// Right result: an error on the line of the sample, whose stack ends at `main`.
Texture2D<float4> source;
SamplerState nearest;

float4 tap(float2 uv, int2 offset) { return source.SampleLevel(nearest, uv, 0, offset); }

float4 main(float2 uv : TEXCOORD, nointerpolation int2 shift : SHIFT) : SV_Target
{
    return tap(uv, shift);
}
