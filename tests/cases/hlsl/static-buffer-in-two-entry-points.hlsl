// dxc: -T lib_6_6
// Right result: the static is gone from both entry points, and `mark` is inlined against its hint.
RWStructuredBuffer<uint> near, far;
static RWStructuredBuffer<uint> target;

[noinline] void mark(uint at) { target[at] = 1; }

[shader("compute")] [numthreads(1, 1, 1)]
void markNear() { target = near; mark(0); }

[shader("compute")] [numthreads(1, 1, 1)]
void markFar() { target = far; mark(1); }
