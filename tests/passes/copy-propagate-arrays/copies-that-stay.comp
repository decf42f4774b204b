// build: glslang -V --target-env vulkan1.2
// The source of one copy changes, and the other copy is written again.
// execute: 1 2 3 -> 1 2 100 9
// run: --passes=copy-propagate-arrays
// CHECK: %snapshot = OpVariable
// CHECK: %edited = OpVariable
#version 460
layout(std430, binding = 0) buffer Data { int i, values[2], r; };

void main() {
    int snapshot[2] = values;
    int edited[2] = int[](4, 5);
    values[i] = 100;
    edited[i] = 6;
    r = snapshot[i] + edited[1];
}
