// build: glslang -V -gVS --target-env vulkan1.2
// Right result: valid. With debug info, glslang 16.6 writes these spec constants out of order, which is repaired.
// needs: glslang 16.6
// invalid: a spec constant uses a value from inside main
// unjudged: is used before it is defined
// run: -O
// CHECK: OpSpecConstantOp %uint UDiv
// CHECK: OpStore
#version 450
layout(local_size_x_id = 0) in;
const uint WG_SIZE = gl_WorkGroupSize.x;
const uint HALF = WG_SIZE / 2;
layout(binding=0) buffer B { uint v[]; };
void main() { v[0] = HALF + WG_SIZE; }
