// build: glslang -V -gVS --target-env vulkan1.1
// Structs and arrays are split all the way down, through whole copies.
// execute: 3 -> 3 372
// run: --passes=scalar-replacement
// CHECK-NOT: OpVariable %_ptr_Function_(Inner|Outer|_arr)
// run: --passes=scalar-replacement,ssa-rewrite
// CHECK-NOT: OpVariable %_ptr_Function
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
struct Inner { int a; int b[2]; };
struct Outer { Inner items[2]; int c; };
void main() {
    Outer first = Outer(Inner[2](Inner(x, int[2](1, 2)), Inner(3, int[2](4, x))), 5);
    Outer second = first;
    second.items[0] = second.items[1];
    second.items[1].b[1] = 7;
    y = second.items[0].b[1] * 100 + second.items[1].b[1] * 10 + first.items[0].b[1];
}
