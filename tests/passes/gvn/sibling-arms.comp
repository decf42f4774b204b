// build: glslang -V --target-env vulkan1.2
// Neither arm dominates the other, or the code after them.
// execute: -2 3 -> -2 3 0 -6 -6
// run: --passes=ssa-rewrite,gvn
// CHECK-COUNT 3: OpIMul
#version 460
layout(std430, binding = 0) buffer Data { int a, b, r[3]; };

void main() {
    int x = a, y = b;
    if (x > 0) r[0] = x * y; else r[1] = x * y;
    r[2] = x * y;
}
