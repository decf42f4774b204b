// build: glslang -V -gVS --target-env vulkan1.1
// Only a variable that is read after the join gets a phi.
// execute: 0 -> 0 1
// execute: 1 -> 1 4
// run: --passes=ssa-rewrite
// CHECK-NOT: OpVariable %_ptr_Function
// CHECK-COUNT 1: OpPhi
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
void main() {
    int kept = 1, scratch = 2;
    if (x > 0) {
        scratch = x * 3;
        kept = scratch + 1;
    }
    y = kept;
}
