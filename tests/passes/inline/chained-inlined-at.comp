// build: glslang -V -gVS --target-env vulkan1.1
// Each instance has a DebugInlinedAt of its own, and the two of `leaf` are chained to those of `middle`.
// execute: 3 -> 3 11
// run: --passes=inline
// CHECK-COUNT 4: DebugInlinedAt
// CHECK-COUNT 2: DebugInlinedAt %\w+ %\w+ %\w+$
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
int leaf(int a) { return a * a; }
int middle(int b) { return leaf(b) + 1; }
void main() { y = middle(x) + middle(z); }
