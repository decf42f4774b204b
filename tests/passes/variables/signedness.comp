// A cast between signed and unsigned changes no bit, so its operand can show the variable once the cast is gone.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// SHOWN: index cell
// CHECK-NOT: OpBitcast
#version 460
layout(binding = 0) buffer Data { uint first; uvec2 pair; uint results[]; };

void main() {
    uint raw = first & 3u;
    uvec2 both = pair;
    int index = int(raw);
    ivec2 cell = ivec2(both);
    results[raw] = both.x;
    results[4] = both.y;
}
