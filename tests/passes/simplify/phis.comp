// build: glslang -V -gVS --target-env vulkan1.2
// execute: 1 5 -> _ _ 5 5 30
// execute: 0 5 -> _ _ 0 0 40
// run: --passes=ssa-rewrite,simplify
// CHECK-COUNT 1: OpPhi
// run: --passes=ssa-rewrite,simplify
// CHECK: OpSelect %int %\w+ %int_30 %int_40
// CHECK-NOT: OpIMul
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int a, b, r[3]; };

void main() {
    int first = 0, twin = 0;
    if (a > 0) {
        first = b;
        twin = first;
    }
    r[0] = first;
    r[1] = twin;
    r[2] = (a > 0 ? 3 : 4) * 10;
}
