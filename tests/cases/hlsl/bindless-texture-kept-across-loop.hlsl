// dxc: -T cs_6_6
// Right result: a phi carries the index of the trip before, and the texture is loaded where it is read.
Texture2D<float> levels[];
Texture2D<float> first : register(t0, space1);
RWStructuredBuffer<float> sums : register(u1, space1);
cbuffer Settings : register(b2, space1) { uint count; };

[numthreads(1, 1, 1)]
void main()
{
    Texture2D<float> previous = first;
    for (uint i = 0; i < (count & 3); i++) {
        sums[i] = previous[uint2(i, 0)];
        previous = levels[i];
    }
}
