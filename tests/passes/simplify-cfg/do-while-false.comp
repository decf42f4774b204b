// build: glslang -V -gVS --target-env vulkan1.1
// The loop goes, and its break becomes an `if` around the rest.
// execute: 0 -> 0 2 3
// execute: 1 -> 1 1 3
// run: --passes=simplify-cfg
// CHECK-NOT: OpLoopMerge
// CHECK-COUNT 1: OpSelectionMerge
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
void main() {
    do {
        y = 1;
        if (x > 0) break;
        y = 2;
    } while (false);
    z = 3;
}
