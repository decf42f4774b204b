// build: glslang -V --target-env vulkan1.2
// run: --specialize=0=2147483648
// status: 1
// STDERR: spec constant 0 is a signed integer of 32 bits, and 2147483648 does not fit.*\[bad-spec-value\]
// run: --specialize=0=0
// status: 1
// STDERR: the length of an array would be less than 1
// run: --specialize=1=0
// status: 1
// STDERR: the size of a workgroup would be less than 1
// run: --specialize=0=many
// status: 2
// STDERR: 'many' of spec constant 0
#version 460
layout(constant_id = 0) const int COUNT = 2;
layout(local_size_x_id = 1) in;
shared int slots[COUNT];
void main() { slots[0] = 1; }
