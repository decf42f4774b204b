// build: glslang -V --target-env vulkan1.2
// Where nothing writes any buffer, a readonly one keeps its value across a call.
// run: --passes=ssa-rewrite,gvn
// CHECK: OpFMul %float (%\w+) \1$
#version 460
layout(std430, binding = 0) readonly buffer B { float x; };
layout(location = 0) out float result;

void clear() { result = 0.0; }

void main() {
    float before = x;
    clear();
    result += before * x;
}
