// build: glslang -V --target-env vulkan1.2
// The loop only grows, but a device need not allow a computed index into these descriptors.
// run: -O
// CHECK-NOT: OpLoopMerge
// CHECK-COUNT 32: OpImageSampleImplicitLod
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) uniform sampler2D layers[32];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec4 sum = vec4(0.0);
    [[unroll]] for (int i = 0; i < 32; i++) sum = sin(sum) + texture(layers[i], uv);
    color = sum;
}
