// build: glslang -V --target-env spirv1.4
// run: --passes=flatten-resource-arrays
// CHECK: OpEntryPoint .* %grid\b
// CHECK: OpDecorate %grid Binding 2
// CHECK-NOT: OpTypeArray
// CHECK: OpTypeArray \S+ %uint_12$
// CHECK-NOT: OpTypeArray
// CHECK: OpAccessChain \S+ %grid %uint_9$
// CHECK: (?P<row>%\w+) = OpIMul %uint %\w+ %uint_4
// CHECK-NEXT: (?P<index>%\w+) = OpIAdd %uint [[row]] %uint_3
// CHECK-NEXT: OpAccessChain \S+ %grid [[index]]$
#version 460
layout(binding = 2) uniform sampler2D grid[3][4];
layout(push_constant) uniform Choice { int row; };
layout(location = 0) out vec4 colour;
void main()
{
    colour = texture(grid[2][1], vec2(0.5));
    colour += texture(grid[row][3], vec2(0.5));
}
