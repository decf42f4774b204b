// build: glslang -V -gVS --target-env vulkan1.1
// With opaque-only, the function that takes a texture is inlined and the other is not.
// run: --passes=inline{opaque-only=1}
// CHECK-NOT: OpFunctionCall %v4float
// CHECK: OpFunctionCall %float
// CHECK-NOT: OpFunctionCall
// run: --passes=inline
// CHECK-NOT: OpFunctionCall|OpFunctionParameter
#version 460
layout(binding = 0) uniform texture2D picture;
layout(binding = 1) uniform sampler filtering;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
vec4 fetch(texture2D t, sampler s) {
    if (uv.x < 0.0) return vec4(0.0);
    return textureLod(sampler2D(t, s), uv, 0.0);
}
float gain() { return uv.y * 2.0; }
void main() { colour = fetch(picture, filtering) * gain(); }
