// build: glslang -V --target-env vulkan1.2
// Other invocations are heard from at a barrier or atomic, and at any time through coherent memory.
// execute: -> 0 21 21 7 7
// run: --passes=ssa-rewrite,gvn
// CHECK-COUNT 2: OpLoad %uint %mailbox
// CHECK: OpAtomicIAdd
// CHECK-COUNT 3: OpLoad
// CHECK-COUNT 2: OpStore %\w+ %uint_0
#version 460
layout(local_size_x = 2) in;
layout(std430, binding = 0) buffer Data { uint count, seen[2], after[2]; };
layout(std430, binding = 1) coherent buffer Flag { uint flag; };
shared uint mailbox;

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane == 0u) mailbox = 1u;
    barrier();
    uint first = mailbox;
    barrier();
    if (lane == 1u) mailbox = 20u;
    barrier();
    seen[lane] = first + mailbox;
    after[lane] = 5u;
    atomicAdd(after[lane], 1u);
    after[lane] += 1u;
    flag = 0u;
    flag = 0u;
    count = flag + flag;
}
