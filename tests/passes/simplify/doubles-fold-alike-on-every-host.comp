// Some C libraries round these wrongly. tests/ports compares the output with that of other systems.
// build: glslang -V --target-env vulkan1.2
// run: -O
// CHECK-NOT: OpExtInst
#version 460
layout(binding = 0) buffer Out { double results[]; };

void main()
{
    double below_half = 0.49999999999999994lf, third = 1.0lf / 3.0lf, below_one = 0.99999999999999989lf;
    results[0] = roundEven(below_half);
    results[1] = sqrt(below_one);
    results[2] = fma(third, third, -0.1111111111111111lf);
}
