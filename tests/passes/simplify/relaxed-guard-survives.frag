// build: glslang -V --target-env vulkan1.2
// The two constants have an exact sum in 32 bits, but a device may add them in 16.
// run: --passes=simplify
// CHECK-COUNT 2: OpFAdd
#version 460
precision mediump float;
layout(location = 0) in float x;
layout(location = 0) out float result;

void main() { result = log(x + 1.0 + 0.000244140625); }
