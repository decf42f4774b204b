// build: glslang -V --target-env vulkan1.2
// The elements of an array read consecutive attachments.
// run: --passes=descriptor-scalar-replacement
// CHECK: OpDecorate %layers_0_ InputAttachmentIndex 2
// CHECK: OpDecorate %layers_1_ InputAttachmentIndex 3
#version 460
layout(input_attachment_index = 2, binding = 4) uniform subpassInput layers[2];
layout(location = 0) out vec4 colour;

void main() { colour = subpassLoad(layers[0]) + subpassLoad(layers[1]); }
