// build: glslang -V --target-env vulkan1.2
// These are forbidden, of unknown length, too long, and continued from inside a switch.
// execute: 3 -> 3 14
// run: --passes=ssa-rewrite,unroll{hinted=500}
// CHECK-COUNT 4: OpLoopMerge
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(std430, binding = 0) buffer Data { int n, r; };

void main() {
    int sum = 0;
    [[dont_unroll]] for (int i = 0; i < 2; i++) sum += i;
    [[unroll]] for (int i = 0; i < (n & 7); i++) sum += i;
    [[unroll]] for (int i = 0; i < 100; i++) sum ^= n;
    [[unroll]] for (int i = 0; i < 2; i++) {
        switch (n + i) { case 3: continue; default: break; }
        sum += 10;
    }
    r = sum;
}
