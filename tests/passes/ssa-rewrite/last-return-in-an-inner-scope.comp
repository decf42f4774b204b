// The code that can run ends inside the switch, so the function's scope is reopened in the block that cannot.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=ssa-rewrite
// CHECK: (?P<scope>%\w+) = OpExtInst .* DebugFunction .*
// CHECK: DebugValue
// CHECK: OpReturn$
// CHECK-NEXT: OpLabel
// CHECK-NEXT: DebugScope [[scope]]$
// CHECK: OpUnreachable
#version 460
layout(std430, binding = 0) buffer Data { int x, y; };
void main() {
    int kept = x;
    switch (y) {
    default: {
        int inner = 2;
        y = inner;
        return;
    }
    }
}
