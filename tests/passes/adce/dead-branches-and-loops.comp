// build: glslang -V -gVS --target-env vulkan1.1
// A loop that feeds only itself goes, and so do the branches in and around it.
// execute: 3 -> 3 4
// run: --passes=ssa-rewrite,adce
// CHECK-NOT: OpLoopMerge|OpSelectionMerge|OpPhi|OpSwitch
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
void main() {
    int unused = 0;
    if (x > 1) {
        for (int i = 0; i < x; i++) {
            if (i == 2) continue;
            switch (i) { case 1: unused++; break; default: unused *= 2; }
            if (unused > 9) break;
        }
    }
    y = 4;
}
