// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=inline,scalar-replacement,ssa-rewrite,sccp,adce
// CHECK-NOT: OpIMul
// CHECK: DebugValue %\w+ %int_4242
#version 460
layout(std430, binding = 0) buffer Data { int x; };
void main() {
    int factor = 42;
    int unused = factor * 101;
    x = 1;
}
