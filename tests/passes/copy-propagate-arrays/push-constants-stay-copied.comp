// build: glslang -V --target-env vulkan1.2
// Vulkan allows no divergent index into push constants, so the local copy has to stay.
// run: -O
// CHECK: OpVariable %\w+ Function
// CHECK: OpAccessChain %_ptr_Function_float
#version 450
layout(local_size_x=4) in;
layout(push_constant) uniform P{float a[4];} p; layout(binding=0) buffer B{float o[];};
void main(){ float t[4]=p.a; o[gl_LocalInvocationIndex]=t[gl_LocalInvocationIndex]; }
