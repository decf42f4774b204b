// build: glslang -V -gVS --target-env vulkan1.2
// run: -O --remarks
// STDERR: :16:.* not unrolled: the trip count depends on spec constant 3 \(`COUNT`\) .*\[not-unrolled\]
// STDERR: :17:.* not unrolled: the trip count depends on `data`
// STDERR: :18:.* not unrolled: the loop is marked DontUnroll
// STDERR: :19:.* not unrolled: the code would grow
// STDERR: :20:.* loop unrolled .*\[unrolled\]
// STDERR-NOT: not-unrolled
// STDERR-COUNT 1: :21:.* loop unrolled
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(constant_id = 3) const int COUNT = 4;
layout(binding = 0) buffer Data { int x, values[]; } data;

void main() {
    for (int i = 0; i < COUNT; i++) data.values[i] += 1;
    for (int i = 0; i < data.x; i++) data.values[i] += 2;
    [[dont_unroll]] for (int i = 0; i < 2; i++) data.values[i] += 3;
    for (int i = 0; i < 100; i++) data.values[i] += 4;
    [[unroll]] for (int i = 1; i < 4; i++)
        [[unroll]] for (int j = 0; j < i; j++) data.values[j] += 5;
}
