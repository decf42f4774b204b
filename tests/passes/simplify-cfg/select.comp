// build: glslang -V -gVS --target-env vulkan1.1
// Cheap arms become a select, unless flattening is off or the source forbids it.
// execute: 0 -> 0 2
// execute: 1 -> 1 6
// run: --passes=ssa-rewrite,simplify-cfg
// CHECK-COUNT 1: OpSelect %int
// CHECK-COUNT 1: OpSelectionMerge %\w+ DontFlatten
// CHECK-COUNT 1: OpSelectionMerge
// run: --passes=ssa-rewrite,simplify-cfg{flatten=0}
// CHECK-NOT: OpSelect %int
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
#extension GL_EXT_control_flow_attributes : require
void main() {
    int n = x, a, b;
    if (n > 0) a = n + 1; else a = n - 1;
    [[dont_flatten]] if (n > 0) b = n + 2; else b = n - 2;
    y = a * b;
}
