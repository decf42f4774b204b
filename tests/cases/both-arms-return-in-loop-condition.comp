// build: glslang -V -gVS --target-env vulkan1.2
// Right result: a function whose two arms both return is inlined into a do-while condition, and the continue construct
// is still valid afterwards.
// execute: random
// run: -O
// CHECK-NOT: OpFunctionCall
// CHECK-COUNT 1: OpFunctionEnd
#version 450
layout(local_size_x = 16) in;
layout(std430, binding = 0) readonly buffer I { uint src[]; };
layout(std430, binding = 1) buffer O { uint dst[]; };

uint classify(uint x) {
    if (x > 5u) {
        return 1u;
    } else {
        return 2u;
    }
}

void main() {
    uint n = 0u;
    do {
        dst[gl_GlobalInvocationID.x] += n;
    } while (++n < 3u && classify(src[n]) == 1u);
}
