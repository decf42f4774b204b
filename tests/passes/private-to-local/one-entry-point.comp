// build: glslang -V --target-env vulkan1.2
// Only the variable that main alone uses becomes local, until inlining brings it the other.
// execute: 1 -> 1 8
// run: --passes=private-to-local
// CHECK-NOT: OpEntryPoint.*%own
// CHECK: %counter = OpVariable %\w+ Private
// CHECK: %own = OpVariable %\w+ Function
// run: --passes=inline,adce,private-to-local
// CHECK-NOT: OpVariable %\w+ Private
#version 460
layout(std430, binding = 0) buffer Data { int x, r; };
int own[2];
int counter;

void bump() { counter += 2; }

void main() {
    own[x] = 5;
    counter = 1;
    bump();
    r = own[x] + counter;
}
