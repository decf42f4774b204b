// build: glslang -V -gVS --target-env vulkan1.1
// Vector and matrix components, with a dynamic index into a vector, become inserts and extracts.
// execute: 0 -> 0 930
// execute: 2 -> 2 115
// run: --passes=ssa-rewrite
// CHECK-NOT: OpVariable %_ptr_Function
// CHECK: OpVectorInsertDynamic
// CHECK: OpCompositeInsert %mat2v2float %\w+ %\w+ 1 0
// CHECK: OpVectorExtractDynamic
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
void main() {
    ivec3 v = ivec3(1, 2, 3);
    v[x] = 9;
    mat2 m = mat2(1.0);
    if (x > 0) m[1][0] = 5.0;
    y = v.x * 100 + v[2 - x] * 10 + int(m[1][0]);
}
