// build: glslang -V -gVS --target-env vulkan1.2
// execute: 3 4 -> _ _ 12
// run: --passes=ssa-rewrite,dead-components
// CHECK-NOT: OpBitwiseXor
// CHECK: OpCompositeConstruct
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int a, b, result; };

void main() {
    ivec2 v = ivec2(a, a ^ b);
    ivec2 scaled = v * b;
    result = scaled.x;
}
