// -T cs_6_0 -fspv-debug=vulkan-with-source
RWStructuredBuffer<float> results : register(u0);

void produce(out uint value) { value = 3; }
void consume(inout uint value) { value += 1; }

[numthreads(64, 1, 1)]
void main(uint lane : SV_GroupIndex)
{
    float produced, unset;
    produce(produced);
    if (lane < 5)
        GroupMemoryBarrierWithGroupSync();
    results[lane] = produced;
    consume(unset);
}
