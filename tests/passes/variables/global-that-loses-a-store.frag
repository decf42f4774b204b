// An output that loses a store is shown as a local: the stored value at first, and its memory once that is right again.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// SHOWN: colour
// CHECK-COUNT 2: OpStore %colour
#version 460
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec2 glow;

void main() {
    colour = texture(image, uv);
    glow = colour.xy * uv;
    colour = colour * colour;
    glow *= uv;
    if (uv.x > 0.5)
        colour = texture(image, glow);
}
