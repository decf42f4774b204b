// build: glslang -V --target-env vulkan1.2
// Each used element gets its own binding, counted from the array's, and a name that reflection can match.
// run: --passes=descriptor-scalar-replacement
// STDERR: warning: the array at set 0, binding 8 keeps one binding.*\[array-not-split\]
// CHECK: OpName %layers_0_ "layers\[0\]"
// CHECK: OpName %layers_2_ "layers\[2\]"
// CHECK: OpDecorate %layers_0_ Binding 4
// CHECK-NOT: Binding 5
// CHECK: OpDecorate %layers_2_ Binding 6
// CHECK: OpDecorate %picked Binding 8
// run: --passes=descriptor-scalar-replacement --preserve-bindings
// CHECK: OpDecorate %layers_1_ Binding 5
// run: --passes=descriptor-scalar-replacement{arrays=0}
// CHECK: OpDecorate %layers Binding 4
#version 460
layout(binding = 4) uniform sampler2D layers[3];
layout(binding = 8) uniform sampler2D picked[2];
layout(push_constant) uniform Push { int choice; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    colour = texture(layers[0], uv) + texture(layers[2], uv) + texture(picked[choice], uv);
}
