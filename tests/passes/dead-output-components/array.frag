// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=dead-output-components
// CHECK: %targets = OpVariable %_ptr_Output__arr_v4float_uint_2
#version 460
layout(location = 0) out vec4 targets[4];
void main() { targets[1] = vec4(1.0); }
