// dxc: -T ps_6_6
// Right result: one interlock pair, outside the loop, which the early return does not skip.
RasterizerOrderedTexture2D<uint> counts;

void main(float4 position : SV_Position, nointerpolation uint layers : LAYERS)
{
    for (uint i = 0; i < (layers & 3); i++) {
        if (counts[position.xy] > 8)
            return;
        counts[position.xy] += i;
    }
}
