// build: glslang -V --target-env vulkan1.2
// Right result: both inputs stay. They are what the stage emits.
// run: -O
// CHECK: OpEntryPoint.*(?=.*%gl_in)(?=.*%tint)
// CHECK-COUNT 2: %(tint|gl_in) = OpVariable
#version 450
#extension GL_NV_geometry_shader_passthrough : require
layout(triangles) in;
layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];
layout(location = 0, passthrough) in vec3 tint[];
layout(push_constant) uniform P { int slice; };
void main() { gl_Layer = slice; }
