// build: glslang -V --target-env vulkan1.2
// Right result: valid output and the source's trip counts, with counters read after their loop and inner bounds that
// depend on an outer counter. With x = 2, r = {20, 4, 22, 12, 7, 2, 9}.
// execute: 2 -> 2 20 4 22 12 7 2 9
// run: --passes=ssa-rewrite,unroll,simplify-cfg
// CHECK-NOT: OpLoopMerge|OpPhi
// CHECK-COUNT 7: OpStore
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int x; int r[7]; };

void main() {
    int sum = 0, row;
    [[unroll]] for (row = 0; row < 4; row++)
        [[unroll]] for (int col = row; col < 4; col++) sum += x;
    r[0] = sum;
    r[1] = row;

    sum = 0;
    [[unroll]] for (int down = 10; down >= 0; down -= 3) sum += down;
    r[2] = sum;

    int tries = 0;
    [[unroll]] do { tries += 4; } while (tries < 10);
    r[3] = tries;

    int front = 1, back = x;
    [[unroll]] for (uint k = 0u; k < 3u; k++) { int t = front; front = back; back = t + 3; }
    r[4] = back;
    r[5] = front - 3;

    sum = 0;
    [[unroll]] for (int m = 0; 3 > m; m++) sum += 3;
    r[6] = sum;
}
