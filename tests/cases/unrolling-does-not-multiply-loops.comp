// build: glslang -V --target-env vulkan1.2
// Right result: both loops stay, with their hints. Copying a loop that cannot be unrolled yet only makes work for the driver.
// run: -O
// CHECK-COUNT 2: OpLoopMerge .* Unroll
// run: --legalize-hlsl -O
// CHECK-COUNT 2: OpLoopMerge .* Unroll
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint TAPS = 4;
layout(std430, binding = 0) buffer Data { float cells[]; };

void main() {
    [[unroll]] for (uint tile = 0; tile < 16; tile++) {
        float peak = 0.0;
        [[unroll]] for (uint tap = 0; tap < TAPS; tap++)
            peak = max(peak, cells[tile * TAPS + tap + gl_GlobalInvocationID.x]);
        cells[4096 + tile] = peak;
    }
}
