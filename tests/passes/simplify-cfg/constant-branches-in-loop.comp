// build: glslang -V -gVS --target-env vulkan1.1
// The break that is never taken goes. The continue that always is cuts off the rest of the body.
// execute: 4 -> 4 6
// run: --passes=ssa-rewrite,simplify-cfg
// CHECK-COUNT 1: OpLoopMerge
// CHECK-COUNT 1: OpBranchConditional
// CHECK-NOT: OpIMul
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
void main() {
    bool no = false, yes = true;
    for (int i = 0; i < x; i++) {
        if (no) break;
        y += i;
        if (yes) continue;
        y *= 3;
    }
}
