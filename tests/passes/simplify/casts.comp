// build: glslang -V -gVS --target-env vulkan1.2
// execute: 5 1.5 -> _ _ 7 1.5
// run: --passes=ssa-rewrite,simplify
// CHECK-NOT: OpBitcast
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int a; float f; int sum; float same; };

void main() {
    sum = int(uint(a) + 2u);
    same = uintBitsToFloat(floatBitsToUint(f));
}
