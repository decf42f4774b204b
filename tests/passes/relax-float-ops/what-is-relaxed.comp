// Two loads, a product and a comparison. Doubles, integers, bitcasts and what is precise stay as they are.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=relax-float-ops,relax-float-ops
// CHECK-COUNT 4: RelaxedPrecision
#version 460
layout(std430, binding = 0) buffer Data { float a, b; int bits, other; double wide; };
void main()
{
    bits = int(a * b > 1.0) + 1;
    wide *= 3.0;
    precise float exact = intBitsToFloat(other) * 3.0;
    a = intBitsToFloat(bits);
}
