// Spec constants are taken to fit the workgroup, whatever their defaults. That excuses no other bound.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[divergent-barrier\]
// STDERR: `any_end`.*\[divergent-barrier\]
// STDERR: `first_lane`.*\[divergent-barrier\]
// STDERR-NOT: \[divergent-barrier\]
#version 460
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint COUNT = 3;
layout(push_constant) uniform Shape { uint last; };
#define LANE gl_LocalInvocationID.x

void fine_rows() { for (uint i = LANE; i < COUNT; i += gl_WorkGroupSize.x) barrier(); }
void fine_row() { if (gl_GlobalInvocationID.x / gl_WorkGroupSize.x < last) barrier(); }
void any_end() { for (uint i = LANE; i < last; i += gl_WorkGroupSize.x) barrier(); }
void first_lane() { if (LANE == 0) barrier(); }

void main() { fine_rows(); fine_row(); any_end(); first_lane(); }
