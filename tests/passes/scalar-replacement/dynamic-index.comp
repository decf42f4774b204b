// build: glslang -V -gVS --target-env vulkan1.1
// The struct is split, and its array, which is indexed dynamically, is left whole.
// execute: 0 -> 0 3
// execute: 1 -> 1 4
// run: --passes=scalar-replacement
// CHECK-NOT: OpVariable %_ptr_Function_Item
// CHECK-COUNT 1: OpVariable %_ptr_Function__arr
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
struct Item { int a; int b[2]; };
void main() {
    Item item = Item(1, int[2](2, 3));
    y = item.a + item.b[x];
}
