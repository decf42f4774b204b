// build: glslang -V -gVS --target-env vulkan1.2
// Each value of `next` has a use of its own, so all can start from `first`. The fifth element is the first again.
// execute: 1 10 20 30 40 -> 1 10 20 30 40 120
// run: -O
// CHECK-COUNT 4: OpBitwiseAnd
#version 460
layout(std430, binding = 0) buffer Data { int first; int ring[4]; int sum; };

void main() {
    int next = first;
    int total = ring[next & 3];
    next++;
    total += ring[next & 3];
    next++;
    total += ring[next & 3];
    next++;
    total += ring[next & 3];
    sum = total + ring[(next + 1) & 3];
}
