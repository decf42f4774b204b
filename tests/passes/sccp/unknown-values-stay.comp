// build: glslang -V -gVS --target-env vulkan1.2
// execute: 0 -> 0 1
// execute: 0=9 0 -> 0 2
// A spec constant's default is not its value, and a division by zero has none.
// run: --passes=inline,scalar-replacement,ssa-rewrite,sccp
// CHECK: OpSGreaterThan
// CHECK: OpSDiv %int %int_1 %int_0
#version 460
layout(constant_id = 0) const int LEVEL = 1;
layout(std430, binding = 0) buffer Data { int x, result; };
void main() {
    int level = LEVEL, zero = 0;
    if (level > 4) result = 2; else result = 1;
    if (x == 77) result = 1 / zero;
}
