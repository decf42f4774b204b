// Each access says what its memory's qualifiers said, and a plain member beside a coherent one gains nothing.
// build: glslang -V -gVS --target-env vulkan1.1
// run: --passes=upgrade-memory-model
// CHECK: OpCapability VulkanMemoryModel
// CHECK: OpExtension "SPV_KHR_vulkan_memory_model"
// CHECK: OpMemoryModel Logical Vulkan
// CHECK-NOT: Decorate .* (Coherent|Volatile)
// CHECK: OpLoad %int %\w+ MakePointerVisible\|NonPrivatePointer %uint_5
// CHECK: OpStore %tile %\w+ MakePointerAvailable\|NonPrivatePointer %uint_2
// CHECK: OpMemoryBarrier %uint_5
// CHECK: OpLoad %int %tile MakePointerVisible\|NonPrivatePointer %uint_2
// CHECK: OpStore %\w+ %\w+$
// CHECK: OpStore %\w+ %int_7 Volatile
// CHECK: OpAtomicIAdd %int %\w+ %uint_5 %uint_32768
// CHECK: OpAtomicIAdd %int %\w+ %uint_5 %uint_0
// CHECK: ModfStruct
// CHECK: OpStore %\w+ %\w+ MakePointerAvailable\|NonPrivatePointer %uint_5
#version 460
layout(std430, binding = 0) buffer Data {
    coherent int seen;
    int plain;
    volatile int flag;
    coherent float whole;
    float fraction;
};
shared int tile;
void main()
{
    tile = seen;
    memoryBarrier();
    plain = tile;
    flag = 7;
    atomicAdd(flag, 1);
    atomicAdd(plain, 1);
    fraction = modf(fraction, whole);
}
