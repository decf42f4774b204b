// build: glslang -V --target-env vulkan1.2
// A precise product is not the same as one that may be fused.
// run: --passes=ssa-rewrite,gvn
// CHECK-COUNT 2: OpFMul
#version 460
layout(std430, binding = 0) buffer Data { float a, b, loose, exact; };

void main() {
    float x = a, y = b;
    loose = x * y;
    precise float product = x * y;
    exact = product;
}
