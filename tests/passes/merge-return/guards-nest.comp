// build: glslang -V -gVS --target-env vulkan1.1
// Returns in a row, and in both arms of an `if`, become plain nesting.
// execute: 0 -> 0 10 1
// execute: 1 -> 1 11 2
// execute: 2 -> 2 20 2
// execute: 3 -> 3 30 3
// execute: 4 -> 4 44 4
// run: --passes=merge-return
// CHECK-NOT: OpSwitch
// run: -O
// CHECK-NOT: OpSwitch|OpFunctionCall
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z; };

int classify(int value, inout int steps) {
    steps++;
    if (value == 0) return 10;
    steps++;
    if (value < 3) {
        if (value == 1) return 11;
        return 20;
    }
    steps++;
    if (value == 3) return 30;
    steps++;
    return value * 11;
}

void main() {
    int steps = 0;
    y = classify(x, steps);
    z = steps;
}
