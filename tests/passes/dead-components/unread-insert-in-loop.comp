// build: glslang -V -gVS --target-env vulkan1.2
// execute: 1 2 3 4 3 -> _ _ _ _ _ 8
// run: --passes=ssa-rewrite,dead-components
// CHECK-NOT: OpBitwiseXor|OpCompositeInsert
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { ivec4 start; int count, result; };

void main() {
    ivec4 v = start;
    for (int i = 0; i < count; i++) {
        v.w = i ^ 5;
        v = v * 2;
    }
    result = v.x;
}
