// build: glslang -V --target-env vulkan1.2
// needs: glslang 13
// Right result: declaring an extension does not switch optimization off: no local variable, call or use of `overlay`
// remains, and the clock is still read twice.
// run: -O
// CHECK-NOT: OpVariable %\w+ Function|OpFunctionCall|%overlay
// CHECK-COUNT 2: OpReadClockKHR
#version 460
#extension GL_EXT_shader_realtime_clock : require
#extension GL_EXT_shader_tile_image : require
layout(set = 0, binding = 0) uniform sampler2D overlay;
layout(location = 0) tileImageEXT attachmentEXT previous;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

vec4 blend(vec4 under, bool withOverlay) {
    vec4 over = texture(overlay, uv);
    return withOverlay ? mix(under, over, over.a) : under;
}

void main() {
    uint start = clockRealtime2x32EXT().x;
    vec4 c = blend(colorAttachmentReadEXT(previous), false);
    colour = vec4(c.rgb, float(clockRealtime2x32EXT().x - start));
}
