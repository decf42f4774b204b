// build: glslang -V -gVS --target-env vulkan1.2
// execute: random
// Bins pixels with shared atomics, then turns the counts into a running total for exposure control.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 32) in;
const uint BINS = 32u;
layout(std430, binding = 0) readonly buffer Image { uint pixels[]; };
layout(std430, binding = 1) buffer Result { uint brightest; uint cumulative[BINS]; };

shared uint bins[BINS];

uint luminance(uint pixel) {
    uvec3 rgb = uvec3(bitfieldExtract(pixel, 0, 8), bitfieldExtract(pixel, 8, 8), bitfieldExtract(pixel, 16, 8));
    rgb *= uvec3(54u, 183u, 19u);
    return (rgb.r + rgb.g + rgb.b) >> 8;
}

uint inclusiveScan(uint lane) {
    for (uint reach = 1u; reach < BINS; reach *= 2u) {
        barrier();
        uint left = lane >= reach ? bins[lane - reach] : 0u;
        barrier();
        bins[lane] += left;
    }
    return bins[lane];
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    bins[lane] = 0u;
    if (lane == 0u) brightest = 0u;
    memoryBarrierBuffer();
    barrier();

    uint peak = 0u;
    for (uint i = lane; i < 1024u; i += BINS) {
        if (pixels[i] >> 24 < 16u) continue;
        uint level = luminance(pixels[i]);
        atomicAdd(bins[level * BINS / 256u], 1u);
        peak = max(peak, level);
    }
    peak = subgroupMax(peak);
    if (subgroupElect()) atomicMax(brightest, peak);
    cumulative[lane] = inclusiveScan(lane);
}
