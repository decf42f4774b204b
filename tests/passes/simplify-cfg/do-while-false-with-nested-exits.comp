// build: glslang -V -gVS --target-env vulkan1.1
// A break from two levels down and a continue from a switch each need their loop.
// execute: 0 -> 0 2 2
// execute: 1 -> 1 3
// execute: 2 -> 2 0 3
// execute: 3 -> 3 0 2
// run: --passes=simplify-cfg
// CHECK: OpLoopMerge
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
void main() {
    do {
        if (x > 0) {
            if (x > 1) break;
            y += 1;
        }
        y += 2;
    } while (false);
    do {
        switch (x) {
        case 1: continue;
        case 2: z += 1;
        }
        z += 2;
    } while (false);
}
