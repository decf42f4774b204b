// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=ssa-rewrite,simplify
// CHECK: OpLoad %Big
#version 460
layout(local_size_x = 1) in;
struct Big { int values[4]; };
layout(std430, binding = 0) buffer Data { volatile Big big; int result; };

void main() {
    Big before = big;
    result = before.values[2];
}
