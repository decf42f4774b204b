// build: glslang -V --target-env vulkan1.2
// Derivatives are shared only within a block. A sample with an explicit level is shared across blocks.
// run: --passes=ssa-rewrite,gvn
// CHECK-COUNT 2: OpImageSampleImplicitLod
// CHECK-COUNT 1: OpImageSampleExplicitLod
// CHECK-COUNT 2: OpLoad %\w+ %image
// CHECK-COUNT 1: OpLoad %\w+ %uv
#version 460
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    vec4 sum = texture(image, uv) + texture(image, uv) + textureLod(image, uv, 1.0);
    if (uv.x > 0.5) sum += texture(image, uv) * textureLod(image, uv, 1.0);
    colour = sum;
}
