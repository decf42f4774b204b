// build: glslang -V -gVS --target-env vulkan1.2
// Right result: valid output that keeps the forward pointer, the self-referring debug type, Aligned on every access and
// the aliasing decorations on pointer variables. For a ring of two nodes weighing 3 and 4, total = 110.
// execute: &4 _ _ &8 3 _ &4 4 -> _ _ 110
// run: --passes=inline,scalar-replacement,ssa-rewrite,gvn,adce,unroll,gvn
// CHECK: OpTypeForwardPointer
// CHECK: OpStore .* Aligned
// CHECK: OpLoad %int %\w+ Aligned
// CHECK: OpStore
// run: -O
// CHECK: OpTypeForwardPointer
// CHECK: OpStore .* Aligned
// CHECK: OpLoad %int %\w+ Aligned
// CHECK: OpStore
// run: --passes=scalar-replacement,gvn
// CHECK: OpDecorate %\w+ AliasedPointer
#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Node { Node next; int weight; };
layout(std430, binding = 0) buffer Data { Node head; int total; };
struct Cursor { Node at; int sum; };

Node successor(Node n) { return n.next; }

void main() {
    Cursor c = Cursor(head, 0);
    Node unused = successor(c.at);
    for (int i = 0; i < 2; i++) {
        c.sum += c.at.weight;
        c.at = successor(c.at);
    }
    c.at.weight += 100;          // the same node as `head`, reached another way
    total = c.sum + head.weight;
}
