// Another stage's inputs change only on request, and its arrays never do.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=dead-input-components
// CHECK: %Block = OpTypeStruct %float %v4float %v2float$
// run: --passes=dead-input-components{all-stages=1}
// CHECK: OpMemberName %Block 1 "offset"
// CHECK-NOT: OpMemberName %Block 2
// CHECK: %Block = OpTypeStruct %float %v4float$
// CHECK: %weights = OpVariable %_ptr_Input__arr__arr_float_uint_4_uint_3
#version 460
layout(triangles) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in Block { float unread; vec4 offset; vec2 last; } blocks[];
layout(location = 3) in float weights[][4];
void main()
{
    gl_Position = blocks[2].offset * weights[0][0];
    EmitVertex();
}
