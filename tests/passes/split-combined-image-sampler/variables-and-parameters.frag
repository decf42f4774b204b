// Both halves keep the binding, a non-uniform index stays so, and a fetch loads no sampler.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=split-combined-image-sampler
// CHECK: OpDecorate %layers_image Binding 3
// CHECK: OpDecorate %layers_sampler Binding 3
// CHECK-COUNT 6: OpDecorate %\d+ NonUniform
// CHECK: OpFunctionCall %v4float %\w+ %albedo_image %albedo_sampler
// CHECK: OpSampledImage
// CHECK-NEXT: OpImageSampleExplicitLod
// CHECK-NOT: %albedo_sampler
// CHECK: OpImageFetch
// CHECK: %source_image = OpFunctionParameter
// CHECK-NEXT: %source_sampler = OpFunctionParameter
// CHECK: OpSampledImage
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 1) uniform sampler2D albedo;
layout(binding = 3) uniform sampler2D layers[4];
layout(location = 0) flat in int layer;
layout(location = 0) out vec4 colour;
vec4 corner(sampler2D source) { return texture(source, vec2(0.0)); }
void main()
{
    colour = corner(albedo);
    colour += textureLod(layers[nonuniformEXT(layer & 3)], vec2(0.5), 0.0);
    colour += texelFetch(albedo, ivec2(0), 0);
}
