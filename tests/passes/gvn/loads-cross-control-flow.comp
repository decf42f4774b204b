// build: glslang -V --target-env vulkan1.2
// A load survives a loop and a branch that write elsewhere, but not a loop that writes the same memory.
// execute: 2 -> 2 6
// run: --passes=ssa-rewrite,gvn
// CHECK-NOT: OpLoad %int %kept
// CHECK-COUNT 2: OpLoad %int %changed
// CHECK-COUNT 1: OpLoad %int %\d+
#version 460
layout(std430, binding = 0) buffer Data { int n, r; };
shared int kept, changed;

void main() {
    kept = n;
    changed = 1;
    for (int i = 0; i < 3; i++) {
        if (i == n) changed += kept;
    }
    r = kept * changed;
}
