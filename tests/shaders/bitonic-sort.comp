// build: glslang -V -gVS --target-env vulkan1.2
// execute: random
// Sorts 128 keys in shared memory, and keeps where each came from.
#version 460
layout(local_size_x = 64) in;
const uint COUNT = 128u;
struct Item { uint key; uint origin; };
layout(std430, binding = 0) readonly buffer Keys { uint keys[]; };
layout(std430, binding = 1) writeonly buffer Sorted { Item sorted[]; };

shared Item items[COUNT];

bool precedes(Item a, Item b) { return a.key < b.key || (a.key == b.key && a.origin < b.origin); }

void swap(inout Item a, inout Item b) {
    Item held = a;
    a = b;
    b = held;
}

void exchange(uint lane, uint stride, uint run) {
    uint low = 2u * lane - (lane & (stride - 1u));
    bool ascending = (low & run) == 0u;
    barrier();
    if (precedes(items[low + stride], items[low]) == ascending) swap(items[low], items[low + stride]);
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    for (uint i = lane; i < COUNT; i += gl_WorkGroupSize.x) items[i] = Item(keys[i] >> 24, i);
    for (uint run = 2u; run <= COUNT; run <<= 1) {
        for (uint stride = run >> 1; stride > 0u; stride >>= 1) exchange(lane, stride, run);
    }
    barrier();
    for (uint i = lane; i < COUNT; i += gl_WorkGroupSize.x) sorted[i] = items[i];
}
