// build: glslang -V --target-env vulkan1.2
// A call may read or change a Private variable, and a local one only through its address.
// execute: -> 3 15 2
// run: --passes=gvn
// CHECK: OpStore %global %int_3
// CHECK: OpFunctionCall
// CHECK: OpLoad %int %param
// CHECK: OpLoad %int %global
// CHECK-NOT: OpLoad %int %apart
#version 460
layout(std430, binding = 0) buffer Data { int r[3]; };
int global;

void touch(inout int argument) { r[0] = global; global = 7; argument = 8; }

void main() {
    int passed = 1, apart = 2;
    global = 3;
    touch(passed);
    r[1] = global + passed;
    global = 4;
    r[2] = apart;
}
