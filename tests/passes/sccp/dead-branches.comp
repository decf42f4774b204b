// build: glslang -V -gVS --target-env vulkan1.2
// execute: 3 -> 3 14 4
// A switch keeps its fall-through, and a loop that never starts or never repeats goes.
// run: --passes=inline,scalar-replacement,ssa-rewrite,sccp
// CHECK-NOT: OpSwitch|OpLoopMerge|OpBranchConditional|OpPhi|OpIMul
// CHECK: OpStore %\w+ %int_14
#version 460
layout(std430, binding = 0) buffer Data { int x, chosen, looped; };
void main() {
    int mode = 2, value = 1, none = 0;
    switch (mode) {
    case 1: value *= x;
    case 2: value += 3;
    case 3: value += 10; break;
    default: value *= x;
    }
    chosen = value;
    int sum = x;
    for (int i = 0; i < none; i++) sum *= x;
    do sum++; while (none > 0);
    looped = sum;
}
