// dxc: -T ps_6_6
// Right result: one arm for each material, not one for each pair of texture and sampler, and `tiles` becomes one array.
struct Material { Texture2D<float4> tiles[2][2]; SamplerState filter; };
Material materials[3];
cbuffer Draw { uint index; };

float4 main(float2 uv : TEXCOORD) : SV_Target { return materials[index].tiles[1][0].Sample(materials[index].filter, uv); }
