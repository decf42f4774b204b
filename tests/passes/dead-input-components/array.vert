// An array ends after the last element that is read, unless an index is dynamic.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=dead-input-components
// CHECK: %uvs = OpVariable %_ptr_Input__arr_v4float_uint_2
// CHECK: %weights = OpVariable %_ptr_Input__arr_float_uint_4
#version 460
layout(location = 0) in vec4 uvs[4];
layout(location = 4) in float weights[4];
void main() { gl_Position = uvs[1] * weights[gl_VertexIndex & 1]; }
