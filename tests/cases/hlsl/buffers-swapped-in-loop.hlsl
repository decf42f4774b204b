// dxc: -T cs_6_6
// Right result: each load, store and atomic is repeated for both buffers, and so is the counter.
RWStructuredBuffer<uint> ping, pong;
cbuffer Settings { uint passes; };

[numthreads(1, 1, 1)]
void main()
{
    RWStructuredBuffer<uint> from = ping, to = pong;
    for (uint i = 0; i < (passes & 3); i++) {
        to[i] = from[i] + 1;
        RWStructuredBuffer<uint> held = from;
        from = to;
        to = held;
    }
    InterlockedAdd(from[7], to.IncrementCounter());
}
