// build: glslang -V --target-env vulkan1.2
// The product leaves both loops. The division leaves only the loop that is sure to run, and the load that of neither.
// execute: 6 3 2 -> 320 3 2 16
// execute: 6 0 0 -> 0 0 0 0
// run: --passes=inline,scalar-replacement,ssa-rewrite,adce,simplify-cfg,licm
// CHECK: OpIMul
// CHECK: OpLoopMerge
// CHECK: OpSDiv
// CHECK: OpLoopMerge
// CHECK: OpLoad
#version 460
layout(std430, binding = 0) buffer Data { int a, b, n, r; };

void main() {
    int x = a, y = b, count = n & 3, sum = 0;
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < 8; j++) {
            sum += x * y;
            sum += x / y;
            r += 1;
        }
    }
    a = sum;
}
