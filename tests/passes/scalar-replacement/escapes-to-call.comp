// build: glslang -V -gVS --target-env vulkan1.1
// A variable that a call can reach is left whole.
// execute: 3 -> 3 3
// run: --passes=scalar-replacement
// CHECK: %param = OpVariable %_ptr_Function_Item
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
struct Item { int a, b; };
void fill(out Item target) { target = Item(x, 2); }
void main() {
    Item item = Item(0, 0);
    fill(item);
    y = item.a;
}
