// dxc: -T ps_6_6 -fspv-debug=vulkan-with-source
// Right result: messages speak of `main` and of the input's semantic, and never of DXC's own entry point.
Texture2D<float4> source;
SamplerState smooth;

float4 fetch(float2 uv) { return source.Sample(smooth, uv); }

float4 main(float2 uv : TEXCOORD) : SV_Target
{
    if (uv.x > 0.5)
        return fetch(uv * uv);
    return 0;
}
