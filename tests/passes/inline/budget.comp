// build: glslang -V -gVS --target-env vulkan1.1
// With no room to grow, only what shrinks the module is inlined: here, the function with one call.
// execute: 3 -> 3 1356588832
// run: --passes=inline{budget=1}
// CHECK-COUNT 4: OpFunctionCall %int %churn
// CHECK-NOT: OpFunctionCall %int %once
// run: --passes=inline{budget=8}
// CHECK-NOT: OpFunctionCall
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
int churn(int h) { h = h * 31 + 7; h ^= h >> 3; h = h * 17 + 5; return h ^ (h >> 5); }
int once(int h) { return h + z; }
void main() { y = once(churn(churn(churn(churn(x))))); }
