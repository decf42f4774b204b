// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=ssa-rewrite,simplify
// CHECK-NOT: OpFMul|OpFAdd|OpIAdd|OpBitwiseAnd
// CHECK: OpFNegate %v2half
// CHECK: OpBitwiseAnd %ulong %\w+ %ulong_4294967295
// CHECK-NOT: OpFMul|OpFAdd|OpIAdd|OpBitwiseAnd
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { f16vec2 h; double d; i16vec2 s; uint64_t all, low; };

void main() {
    h = h * f16vec2(-1.0);
    d = d * 1.0lf + 0.0lf;
    s = (s + i16vec2(3, 4)) + i16vec2(-3, -4);
    all &= ~0ul;
    low &= 0xfffffffful;
}
