// build: glslang -V -gVS --target-env vulkan1.2
// Right result: no warning. Both bounds add the same `lane`, so every invocation makes the same number of trips.
// run: -O -Werror
// STDERR-NOT: .
#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform Shape { uint rows; uint stride; };
layout(std430, binding = 0) buffer Data { float cells[]; };
shared float row[64];

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint first = gl_WorkGroupID.x * rows * stride + lane, last = (gl_WorkGroupID.x + 1) * rows * stride + lane;
    for (uint at = first; at < last; at += stride) {
        row[lane] = cells[at];
        barrier();
        cells[at] = row[63 - lane];
        barrier();
    }
}
