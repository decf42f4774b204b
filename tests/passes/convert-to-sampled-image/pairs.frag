// A pair samples the combined descriptor. Another sampler takes the image out of it.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=convert-to-sampled-image{set=1,binding=2},convert-to-sampled-image{set=1,binding=3}
// CHECK-NOT: %(albedo|layer)Sampler = OpVariable
// CHECK: (?P<both>%\w+) = OpLoad %\w+ %albedo$
// CHECK-NOT: OpSampledImage
// CHECK: OpImageSampleImplicitLod %v4float [[both]]
// CHECK: (?P<image>%\w+) = OpImage %
// CHECK: OpSampledImage %\w+ [[image]]
// CHECK: (?P<layer>%\w+) = OpAccessChain %\w+ %layers
// CHECK: (?P<loaded>%\w+) = OpLoad %\w+ [[layer]]
// CHECK: OpImageSampleImplicitLod %v4float [[loaded]]
// run: --passes=convert-to-sampled-image{set=1,binding=9}
// CHECK-COUNT 3: OpSampledImage
#version 460
layout(set = 1, binding = 2) uniform texture2D albedo;
layout(set = 1, binding = 2) uniform sampler albedoSampler;
layout(set = 1, binding = 3) uniform texture2D layers[2];
layout(set = 1, binding = 3) uniform sampler layerSampler[2];
layout(set = 0, binding = 2) uniform sampler other;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main()
{
    colour = texture(sampler2D(albedo, albedoSampler), uv);
    colour += texture(sampler2D(albedo, other), uv);
    colour += texture(sampler2D(layers[1], layerSampler[1]), uv);
}
