// build: glslang -V -gVS --target-env vulkan1.1
// Each dimension is within the limit, but splitting them all would turn one copy into a thousand.
// run: --passes=scalar-replacement
// CHECK-COUNT 1: OpVariable %_ptr_Function
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
shared int from[10][10][10], to[10][10][10];
void main() {
    int copy[10][10][10] = from;
    to = copy;
}
