// build: glslang -V --target-env vulkan1.2
// execute: 0 9 -> 0 9
// The index folds to -1 in code that does not run. spirv-val would reject that constant.
// run: -O
// CHECK-NOT: OpAccessChain .* %int_n1
// CHECK: OpFunctionEnd
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int wanted, y; int table[4]; };
int pick(int i) { return table[i]; }
void main() { if (wanted != 0) y = pick(-1); }
