// dxc: -T ps_6_6 -fspv-debug=vulkan-with-source
// Right result: no local holds a texture, although the array is both written and read at indexes known only at run time.
Texture2D<float4> wood, steel, rust;
struct Material { Texture2D<float4> map; float gloss; };

float4 main(nointerpolation uint2 pick : PICK) : SV_Target
{
    Material materials[2] = {wood, 0.25, steel, 0.75};
    materials[pick.y & 1].map = rust;
    Material material = materials[pick.x & 1];
    return material.map[pick] * material.gloss;
}
