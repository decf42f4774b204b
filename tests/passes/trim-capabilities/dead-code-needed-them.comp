// build: glslang -V -gVS --target-env vulkan1.2
// Capabilities follow real code alone. The debugger loses `wide`, whose type the module can no longer declare.
// run: --passes=ssa-rewrite,adce,trim-capabilities
// CHECK-NOT: OpCapability (Float64|GroupNonUniformVote)
// CHECK: OpCapability Int64
// CHECK-NOT: OpCapability (Float64|GroupNonUniformVote)
// CHECK: OpCapability GroupNonUniformArithmetic
// CHECK-NOT: OpTypeFloat 64
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint x, y; };

void main() {
    double wide = 1.5lf;
    bool unanimous = subgroupAll(x > 0u);
    y = subgroupAdd(uint(uint64_t(x) * 3ul >> 1));
}
