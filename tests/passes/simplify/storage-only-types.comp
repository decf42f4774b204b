// Without the Float16 capability, halves may be converted but not put into a vector or taken out of one.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=ssa-rewrite,simplify
// CHECK-NOT: OpCapability Float16|(Construct|Shuffle|Extract) %\w*half
#version 460
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { float16_t a, b, c; f16vec2 pair; float x; vec3 wide; };

void main() {
    wide = vec3(float(a), float(b), float(c));
    pair = f16vec2(vec2(x));
}
