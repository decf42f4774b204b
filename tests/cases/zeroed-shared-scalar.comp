// build: glslang -V --target-env vulkan1.3
// Right result: valid; the initializer stays OpConstantNull, the only one that Vulkan allows for Workgroup.
// run: -O
// CHECK: (?P<zero>%\w+) = OpConstantNull %uint
// CHECK: OpVariable %\w+ Workgroup [[zero]]
// run: --compact-ids
// CHECK: (?P<zero>%\w+) = OpConstantNull %uint
// CHECK: OpVariable %\w+ Workgroup [[zero]]
#version 460
#extension GL_EXT_null_initializer : require
layout(local_size_x = 4) in;
layout(std430, binding = 1) buffer Out { uint o[]; };
shared uint total = {};
void main() { o[gl_LocalInvocationIndex] = atomicAdd(total, 1); }
