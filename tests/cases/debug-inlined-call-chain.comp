// build: glslang -V -gVS --target-env vulkan1.2
// Right result: each inlined copy of `scale` has its own DebugInlinedAt chain naming the real call lines, its parameters get
// their values inside that copy's scope, and every remaining instruction keeps a scope and a line. With x = 3, y = 68.
// execute: 3 -> 3 68
// run: -O
// CHECK-NOT: OpFunctionCall
// CHECK-COUNT 4: DebugInlinedAt
// CHECK-COUNT 1: DebugInlinedAt %uint_29 %\w+$
// CHECK-COUNT 1: DebugInlinedAt %uint_30 %\w+$
// CHECK-COUNT 1: DebugInlinedAt %uint_23 %\w+ %\w+$
// CHECK-COUNT 1: DebugInlinedAt %uint_24 %\w+ %\w+$
// CHECK-NOT: DebugNoScope
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int x, y; };

int scale(int value, int factor) {
    int product = value * factor;
    return product + 1;
}

int twice(int seed) {
    int first = scale(seed, 3);
    int second = scale(first, 5);
    return first + second;
}

void main() {
    int inner = twice(x);
    int outer = scale(x, 2);
    y = inner + outer;
}
