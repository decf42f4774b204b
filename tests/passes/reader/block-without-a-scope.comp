// glslang gives the inner merge block no scope. It is in that of its header, and not in the arm above it.
// build: glslang -V -gVS --target-env vulkan1.2
// run:
// CHECK: OpBranchConditional
// CHECK: DebugScope (?P<header>%\w+)
// CHECK: OpSelectionMerge (?P<merge>%\w+)
// CHECK: [[merge]] = OpLabel
// CHECK-NEXT: DebugScope [[header]]$
#version 460
layout(std430, binding = 0) buffer Data { int x, y; };
void main() {
    if (x > 0) {
        if (y > 1) {
        } else {
            int inner = 1;
            return;
        }
    }
}
