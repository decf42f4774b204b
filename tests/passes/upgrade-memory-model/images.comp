// An image's qualifiers are about its texels.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=upgrade-memory-model
// CHECK-NOT: SPV_KHR_vulkan_memory_model|OpLoad .* MakePointerVisible
// CHECK: OpImageWrite %\w+ %\w+ %\w+ MakeTexelAvailable\|NonPrivateTexel\|SignExtend %uint_5
// CHECK: OpImageWrite %\w+ %\w+ %\w+ SignExtend$
// CHECK: OpImageRead .* Sample\|MakeTexelVisible\|NonPrivateTexel\|VolatileTexel\|SignExtend %int_3 %uint_5
#version 460
layout(binding = 3, r32i) coherent uniform iimage2D outputs[2];
layout(binding = 1, r32i) uniform iimage2D plain;
layout(binding = 2, r32i) coherent volatile uniform iimage2DMS samples;
ivec4 fetch() { return imageLoad(samples, ivec2(0), 3); }
void main()
{
    imageStore(outputs[1], ivec2(0), fetch());
    imageStore(plain, ivec2(0), ivec4(1));
}
