// build: glslang -V -gVS --target-env vulkan1.1
// Returns from a switch in a loop in a switch, beside breaks, continues and a fall-through.
// execute: 0 -> 0 102 6
// execute: 1 -> 1 3 6
// execute: 2 -> 2 51 2
// execute: 3 -> 3 100 3
// execute: 7 -> 7 18 6 2
// run: --passes=inline
// CHECK-NOT: OpFunctionCall|OpReturnValue
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
int walk(int n) {
    switch (n) {
    case 0: return 100;
    case 1: z += 5;
    default:
        for (int i = 0; i < 3; i++) {
            switch (n + i) {
            case 2: continue;
            case 3: if (i > 0) return i; break;
            case 5: return 50;
            }
            z++;
        }
        w++;
    }
    return 9;
}
void main() { y = walk(x) + walk(x + 1); }
