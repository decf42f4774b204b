// An operand that is needed elsewhere, a divisor, and a component that the next iteration reads.
// build: glslang -V -gVS --target-env vulkan1.2
// execute: 12 4 2 -> _ _ _ 4 12 1 5
// run: --passes=ssa-rewrite,dead-components
// CHECK-NOT: OpUndef
// CHECK: OpCompositeInsert
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int a, b, count, r[4]; };

void main() {
    int x = a, y = b;
    r[0] = y;
    ivec2 pair = ivec2(x, y);
    r[1] = pair.x;
    r[2] = (ivec2(12) / ivec2(x, y + 1)).x;
    ivec2 v = ivec2(0);
    for (int i = 0; i < count; i++) {
        v = v.yx;
        v.y = i + 5;
    }
    r[3] = v.x;
}
