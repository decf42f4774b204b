// build: glslang -V -gVS --target-env vulkan1.2
// execute: 1.0 2.0 3.0 _ 4.0 5.0 6.0 _ 1.0 0.0 2.0 _ -> _ _ _ _ _ _ _ _ _ _ _ _ 7.0 16.0
// run: --passes=ssa-rewrite,simplify
// CHECK-NOT: OpCompositeExtract|OpVectorShuffle|OpTranspose
// CHECK: OpCompositeConstruct %mat2v3float
// CHECK: OpVectorTimesMatrix
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { vec3 top, bottom, point; vec2 result; };

void main() {
    vec3 a = top, b = bottom;
    result = mat3x2(vec2(a.x, b.x), vec2(a.y, b.y), vec2(a.z, b.z)) * point;
}
