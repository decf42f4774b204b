// build: glslang -V --target-env vulkan1.2
// No code uses the counter after the loop, but a debugger must not be shown the last value after an early break.
// execute: 2 -> 7 1 1 0 0
// run: --passes=inline,scalar-replacement,ssa-rewrite,adce,simplify-cfg,unroll
// CHECK-NOT: OpPhi|OpSLessThan
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(std430, binding = 0) buffer Data { int stop, r[4]; };

void main() {
    int i = 0;
    [[unroll]] for (; i < 4; i++) {
        if (i == (stop & 3)) break;
        r[i] = 1;
    }
    int reached = i;
    stop = 7;
}
