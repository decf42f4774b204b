// build: glslang -V --target-env vulkan1.2
// Right result: 4096 selections in a row are handled in near-linear time, without recursion as deep as the
// dominator tree (a worker thread has a small stack). With x = 100, y = 200.
// execute: 100 -> 100 200
// run: -O
// CHECK-NOT: OpVariable %\w+ Function
// CHECK-COUNT 1: OpStore
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint x, y; };

#define STEP if (n < limit) n++;
#define X8(s) s s s s s s s s

void main() {
    uint limit = x;
    uint kept = 0u;
    if (limit > 3u) kept = limit;
    uint n = 0u;
    X8(X8(X8(X8(STEP))))
    y = n + kept;
}
