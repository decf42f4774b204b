// build: glslang -V -gVS --target-env vulkan1.0
// needs: glslang 14.3
// Debug info has types, constants and an extension of its own, which do not ship.
// DebugPrintf has a string and an extension that do.
// run: -O --debug-info=strip
// CHECK: OpExtension "SPV_KHR_non_semantic_info"
// CHECK: OpString "%d"
// CHECK-NOT: OpString|ForwardRefs
#version 460
#extension GL_EXT_debug_printf : require
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { Node next; int value; };
layout(std430, binding = 0) buffer Data { Node head; int x, y; };
struct Range { float low, high; };
int twice(int value)
{
    return value * 2;
}
void main()
{
    Range unused = Range(0.25, 0.75);
    y = twice(head.next.value);
    debugPrintfEXT("%d", x);
    x = 12345;
}
