// build: glslang -V -gVS --target-env vulkan1.1
// One phi reads another with no cycle, so putting the reader first is enough.
// execute: 6 -> 6 8
// run: --passes=ssa-rewrite
// CHECK-NOT: OpCopyObject
// CHECK-COUNT 3: OpPhi
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
void main() {
    int newer = 1, older = 0;
    for (int i = 0; i < x; i++) {
        int sum = older + newer;
        older = newer;
        newer = sum;
    }
    y = older;
}
