// dxc: -T ps_6_6 -fspv-debug=vulkan-with-source
// Right result: DXC zeroes the static, and no null texture or buffer is left, not even for the debugger.
Texture2D<float4> detail;
StructuredBuffer<float> scales;
struct Layer { Texture2D<float4> map; StructuredBuffer<float> scale; int level; };
static Layer layer;

float4 main(nointerpolation int2 at : AT) : SV_Target
{
    if (at.x > 0) {
        layer.map = detail;
        layer.scale = scales;
        layer.level = 1;
    }
    return layer.map.Load(int3(at, layer.level)) * layer.scale[0];
}
