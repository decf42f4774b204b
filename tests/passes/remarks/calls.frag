// build: glslang -V -gVS --target-env vulkan1.2
// run: -O --remarks
// STDERR-COUNT 2: :14:.* `leaf` inlined .*\[inlined\]
// STDERR-COUNT 1: :19:.* `next` not inlined: it can discard, and the call is in a loop's continue construct
// STDERR-COUNT 1: :19:.* stays in memory: its address is passed to `next` at line 19
// run: --passes=inline{budget=1} --remarks
// STDERR: :17:.* `branch` not inlined: its copies would pass the growth budget .*\[not-inlined\]
// run: --passes=inline{budget=1},inline --remarks
// STDERR-NOT: budget
#version 460
layout(location = 0) in float a;
layout(location = 0) out float result;
float leaf(float v) { return sin(v) * v + cos(v) * exp(v); }
float branch(float v) { return leaf(v) * log(v) + v; }
float next(float v) { if (v < 0.0) discard; return v + 1.0; }
void main() {
    float x = branch(a);
    x += branch(a * a);
    for (; x < 9.0; x = next(x)) result = x;
}
