// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=ssa-rewrite,simplify
// CHECK-COUNT 3: OpFMul
#version 460
layout(location = 0) in float x;
invariant gl_Position;

void main() { gl_Position = vec4(x * 3.0 * 5.0, x * 0.0, x, 1.0); }
