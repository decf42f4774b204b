// build: glslang -V --target-env vulkan1.2
// Right result: valid output in well under a second and of about the input's size. Inlining everything would
// make 4096 copies of `mix0`, so inlining has to stop at a budget. With x = 1, y = 3171833925.
// execute: 1 -> 1 3171833925
// run: -O
// CHECK: OpFunctionCall
// run: -O
// CHECK-AT-MOST 16: OpIMul
// CHECK-AT-MOST 64: OpFunctionCall
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint x, y; };

uint mix0(uint h) { return (h ^ (h >> 7)) * 2654435761u + 1u; }
uint mix1(uint h) { return mix0(mix0(mix0(mix0(h)))); }
uint mix2(uint h) { return mix1(mix1(mix1(mix1(h)))); }
uint mix3(uint h) { return mix2(mix2(mix2(mix2(h)))); }
uint mix4(uint h) { return mix3(mix3(mix3(mix3(h)))); }
uint mix5(uint h) { return mix4(mix4(mix4(mix4(h)))); }
uint mix6(uint h) { return mix5(mix5(mix5(mix5(h)))); }

void main() { y = mix6(x); }
