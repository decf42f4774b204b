// What is uniform in a subgroup need not be in the workgroup.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[divergent-barrier\]
// STDERR: `after_return`.*\[divergent-barrier\]
// STDERR: `per_subgroup`.*\[divergent-barrier\]
// STDERR: `by_atomic`.*\[divergent-barrier\]
// STDERR: `called`.*\[divergent-barrier\]
// STDERR-NOT: \[divergent-barrier\]
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Data { uint count; uint data[]; };

void after_return() { if (gl_GlobalInvocationID.x >= count) return; barrier(); }
void per_subgroup() { if (subgroupBroadcastFirst(gl_LocalInvocationIndex) == 0) barrier(); }
void by_atomic() { if (atomicAdd(count, 1) == 0) barrier(); }
void called() { barrier(); }

void main()
{
    after_return();
    per_subgroup();
    by_atomic();
    for (uint i = gl_LocalInvocationIndex; i < count % 256; i += 64)
        called();
}
