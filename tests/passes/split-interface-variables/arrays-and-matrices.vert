// Parts keep their locations, components and places in a feedback buffer. A dynamically indexed array stays whole.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=split-interface-variables
// CHECK: OpDecorate %model_1_ Location 1
// CHECK-NOT: = OpVariable %_ptr_(In|Out)put_mat
// CHECK: OpCompositeConstruct %mat2v4float
// run: --passes=split-interface-variables
// CHECK: OpDecorate %wide_1_ Location 4
// run: --passes=split-interface-variables
// CHECK: OpDecorate %frames_1__1_ Location 3
// run: --passes=split-interface-variables
// CHECK: OpDecorate %captured_1_ Offset 24
// CHECK: OpDecorate %captured_1_ Component 2
// run: --passes=split-interface-variables
// CHECK: %weights = OpVariable
#version 460
layout(location = 0) in mat2x4 model;
layout(location = 2) in dvec3 wide[2];
layout(location = 6) in float weights[2];
layout(location = 0) out mat2x4 frames[2];
layout(location = 4, component = 2, xfb_buffer = 0, xfb_offset = 16) out vec2 captured[2];
void main()
{
    frames = mat2x4[](model, model * 2.0);
    captured[0] = vec2(wide[1].xy);
    captured[1].y = weights[gl_VertexIndex & 1];
}
