// build: glslang -V --target-env vulkan1.2
// Right result: valid. The pointer type that the cast makes still needs its OpTypeForwardPointer.
// run: -O
// CHECK-COUNT 2: OpTypeForwardPointer
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_16bit_storage : require
layout(buffer_reference, std430) buffer A { uint w; };
layout(buffer_reference, std430) buffer B { float16_t h; };
layout(push_constant) uniform P { A a; };
void main() { B b = B(a); a.w = uint(float(b.h)); }
