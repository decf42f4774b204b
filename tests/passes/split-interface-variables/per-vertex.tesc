// Each part keeps the array of vertices, and a patch output has none.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=split-interface-variables
// CHECK: OpName %result___1_ "result\[\]\[1\]"
// CHECK: %result___1_ = OpVariable %_ptr_Output__arr_float_uint_3
// CHECK: %edges_1_ = OpVariable %_ptr_Output_float
// CHECK: OpAccessChain %_ptr_Input_float %source___1_ %uint_31
// CHECK: OpAccessChain %_ptr_Output_float %result___1_ %\d+$
#version 460
layout(vertices = 3) out;
layout(location = 0) in float source[][2];
layout(location = 0) out float result[][2];
layout(location = 2) patch out float edges[2];
void main()
{
    float copy[gl_MaxPatchVertices][2] = source;
    result[gl_InvocationID] = copy[gl_InvocationID];
    edges[1] = source[0][1];
}
