// build: glslang -V -gVS --target-env vulkan1.2
// needs: glslang 16.6
// invalid: glslang computes the swizzles in main, and uses them in types and in another function
// unjudged: is used before it is defined
// run: -O
// CHECK: (?P<xy>%\w+) = OpSpecConstantOp %v2uint VectorShuffle
// CHECK: (?P<rows>%\w+) = OpSpecConstantOp %uint CompositeExtract [[xy]] 1
// CHECK: OpTypeArray %uint [[rows]]
#version 450
layout(local_size_x_id = 0, local_size_y_id = 1) in;
const uvec2 TILE = gl_WorkGroupSize.xy;
const uint ROWS = TILE.y;
const uint COLUMNS = gl_WorkGroupSize.x;
shared uint sums[ROWS];
layout(binding = 0) buffer Data { uint cells[]; };

uint cell(uint row) { return cells[row * COLUMNS]; }

void main() { cells[0] = atomicAdd(sums[gl_LocalInvocationID.y], cell(gl_LocalInvocationID.y)); }
