// build: glslang -V -gVS --target-env vulkan1.2
// execute: 1.0 2.0 3.0 4.0 2.0 -> _ _ _ _ _ 4.0 _ _ 2.0 4.0 6.0 8.0 2.0 4.0 6.0 8.0 3.0 3.0 3.0 3.0
// run: --passes=ssa-rewrite,simplify
// CHECK-NOT: OpCompositeExtract|OpCompositeConstruct
// CHECK: OpVectorTimesScalar
// CHECK-NOT: OpCompositeExtract|OpCompositeConstruct
// CHECK: OpFAdd %v4float
// CHECK: OpFAdd %float
// CHECK: OpCompositeConstruct
// CHECK: OpFMul %float
// CHECK-NOT: OpCompositeExtract|OpCompositeConstruct
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { vec4 vector; float scalar, picked; vec4 r[3]; };

void main() {
    vec4 v = vector;
    float s = scalar;
    r[0] = v * vec4(s);
    r[1] = vec4(v.x + 1.0, v.y + 2.0, v.z + 3.0, v.w + 4.0);
    r[2] = vec4(s) + vec4(1.0);
    picked = (vec2(1.0, s) * vec2(5.0, 2.0)).y;
}
