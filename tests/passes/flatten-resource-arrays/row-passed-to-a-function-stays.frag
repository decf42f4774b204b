// build: glslang -V
// run: --passes=flatten-resource-arrays
// CHECK: OpTypeArray \S+ %uint_4$
// CHECK: OpTypeArray %_arr_\w+_uint_4 %uint_3$
// CHECK-NOT: %uint_12
// run: --passes=inline,simplify,adce --legalize-multidim-array
// CHECK-COUNT 1: OpTypeArray
// CHECK: OpAccessChain \S+ %grid %uint_9$
#version 460
layout(binding = 2) uniform sampler2D grid[3][4];
layout(location = 0) out vec4 colour;
vec4 second(sampler2D row[4]) { return texture(row[1], vec2(0.5)); }
void main() { colour = second(grid[2]); }
