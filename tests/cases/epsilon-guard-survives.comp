// build: glslang -V --target-env vulkan1.2
// Right result: each small constant is still added last. Regrouped, it is absorbed, and f = {-1, 0.5} gives -inf and inf.
// run: -O
// CHECK: OpFAdd %float %\w+ %float_1_0+\d*en10
// CHECK: OpFAdd %float %\w+ %float_9_9+\d*en07
#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { float f[]; };

void main() {
    f[2] = log((f[0] + 1.0) * 0.5 + 1e-10);
    f[3] = 1.0 / ((f[1] - 0.5) * 100.0 + 1e-6);
}
