// build: glslang -V -gVS --target-env vulkan1.1
// Each part is declared as a member of the source's variable.
// execute: 3 -> 3 5
// run: --passes=scalar-replacement
// CHECK-COUNT 1: DebugDeclare %\w+ %\w+ %\w+ %u?int_0$
// CHECK-COUNT 1: DebugDeclare %\w+ %\w+ %\w+ %u?int_1 %u?int_0$
// CHECK-COUNT 1: DebugDeclare %\w+ %\w+ %\w+ %u?int_1 %u?int_1$
// CHECK-COUNT 3: DebugDeclare
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
struct Item { int a; int b[2]; };
void main() {
    Item item;
    item.a = x;
    item.b[0] = 2;
    item.b[1] = item.a + item.b[0];
    y = item.b[1];
}
