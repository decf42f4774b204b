// 4104 is OutputMemory and AcquireRelease.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=upgrade-memory-model
// CHECK: OpControlBarrier %uint_2 %uint_2 %uint_4104
#version 460
layout(vertices = 3) out;
layout(location = 0) out float height[];
void main()
{
    height[gl_InvocationID] = 1.0;
    barrier();
    gl_TessLevelInner[0] = height[0];
}
