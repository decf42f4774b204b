// The whole workgroup reaches each of these barriers.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[divergent-barrier\]
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Data { uint count; uint data[]; };

shared uint done;
void wait_if(bool wanted) { if (wanted) barrier(); }

void main()
{
    if (gl_WorkGroupID.x >= count)
        return;
    for (uint stride = 32; stride > 0; stride /= 2) {
        if (gl_LocalInvocationIndex < stride)
            data[gl_LocalInvocationIndex] += data[gl_LocalInvocationIndex + stride];
        barrier();
    }
    if (gl_LocalInvocationIndex == 0)
        done = data[0];
    barrier();
    wait_if(done != 0);
}
