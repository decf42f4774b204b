// A storage image has no sampler, and a callee's parameter would have the wrong type until it is inlined.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=inline,convert-to-sampled-image{binding=1}
// CHECK-NOT: OpSampledImage
// run: --passes=convert-to-sampled-image{binding=1}
// status: 1
// STDERR: refusals.frag:17.* set 0, binding 1 .* passed to a function .* inline first
// run: --passes=convert-to-sampled-image{binding=2}
// status: 1
// STDERR: set 0, binding 2 .* storage image
#version 460
layout(binding = 1) uniform texture2D albedo;
layout(binding = 1) uniform sampler albedoSampler;
layout(binding = 2, rgba8) readonly uniform image2D stored;
layout(location = 0) out vec4 colour;
vec4 corner(texture2D image) { return texture(sampler2D(image, albedoSampler), vec2(0.0)); }
void main() { colour = corner(albedo) + imageLoad(stored, ivec2(0)); }
