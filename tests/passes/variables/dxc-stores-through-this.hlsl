struct Pair {
    uint4 halves;
    void fill(uint first, uint second)
    {
        halves.xy = uint2(first * 3, 9);
        halves.zw = uint2(second * 5, 8);
    }
};
RWStructuredBuffer<Pair> pairs;

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    pairs[id.x & 3].fill(id.y + 7, id.z + 11);
    Pair local[4];
    local[1].halves = id.xyxy;
    local[id.y & 3].halves = id.yzyz;
    local[1].fill(id.x + 13, id.z + 17);
    pairs[4] = local[id.z & 1];
}
