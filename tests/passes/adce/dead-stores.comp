// build: glslang -V -gVS --target-env vulkan1.1
// Stores to local, private and shared memory that nothing reads go, with their variables and what they stored.
// execute: 3 -> 3 4
// run: --passes=adce
// CHECK-COUNT 1: OpStore
// CHECK-NOT: OpIMul|OpVariable %\w+ (Function|Private|Workgroup)
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
int hidden;
shared int scratch[4];
void main() {
    int table[4];
    table[x & 3] = x * 3;
    hidden = x * 5;
    scratch[x & 3] = x * 7;
    y = x + 1;
}
