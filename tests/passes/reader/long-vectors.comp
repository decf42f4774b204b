// build: glslang -V --target-env vulkan1.3
// needs: glslang 16.6
// run: -O
// CHECK: OpTypeVector %float 1$
// CHECK: OpFAdd %v20float
#version 460
#extension GL_EXT_long_vector : require
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { float a, b; };

void main() {
    vector<float, 1> one = vector<float, 1>(a);
    vector<float, 20> many = vector<float, 20>(b);
    a = (one * one)[0] + (many + many)[17];
}
