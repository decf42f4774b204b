// build: glslang -V -gVS --target-env vulkan1.2
// execute: 5 -> 5 7 5
// execute: 0 -> 0 7 0
// `step` is constant only because the branch that would change it is never taken, and that only because it is constant.
// The counter starts out constant too, and must not stay so.
// run: --passes=inline,scalar-replacement,ssa-rewrite,sccp
// CHECK-NOT: OpIMul
// CHECK: OpLoopMerge
// CHECK-NOT: OpSelectionMerge|OpIMul
// CHECK: OpStore %\w+ %int_7
// CHECK-NOT: OpStore %\w+ %int_
#version 460
layout(std430, binding = 0) buffer Data { int count, result, turns; };
void main() {
    int step = 1, i;
    for (i = 0; i < count; i += step) {
        if (step != 1) step *= 2;
    }
    result = step + 6;
    turns = i;
}
