// build: glslang -V --target-env vulkan1.2
// A loop that ends by a break, one that can return, one that never runs, and one with a switch inside.
// execute: 1 -> 1 15 0 22 1
// execute: 5 -> 5 15 0 26 2
// run: --passes=ssa-rewrite,unroll,simplify-cfg
// CHECK-NOT: OpLoopMerge|OpSwitch
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(std430, binding = 0) buffer Data { int x, r[4]; };

void main() {
    int n = 1;
    [[unroll]] for (;;) {
        r[0] += n;
        if (n >= 8) break;
        n *= 2;
    }
    [[unroll]] for (int i = n; i < 8; i++) r[1] += 1;
    [[unroll]] for (int i = 0; i < 3; i++) {
        switch (i) { case 0: r[2] += 1; case 1: r[2] += 10; break; default: r[2] += x; }
    }
    [[unroll]] for (float f = 0.0; f < 1.0; f += 0.5) {
        if (r[3] == x) return;
        r[3] += 1;
    }
}
