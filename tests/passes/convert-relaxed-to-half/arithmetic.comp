// A chain of operations is narrowed at its start and widened at its end, round a loop and through matrices too. These
// numbers are exact in 16 bits.
// build: glslang -V -gVS --target-env vulkan1.2
// execute: 1.0 2.0 3.0 4.0 2 -> 1.0 2.0 3.0 4.0 2 11.25
// run: --passes=O,relax-float-ops,convert-relaxed-to-half
// CHECK: OpCapability Float16
// CHECK-NOT: OpF(Add|Mul) %float
// CHECK: OpPhi %v2half
// CHECK: OpMatrixTimesVector %v2half
// CHECK: OpFAdd %half %\w+ %half_0x1_4p_0
// CHECK: (?P<wide>%\w+) = OpFConvert %float
// CHECK: OpStore %\w+ [[wide]]
// run: --passes=O,convert-relaxed-to-half
// CHECK-NOT: Float16|half
#version 460
layout(std430, binding = 0) buffer Data { mat2 turn; int count; float result; };
void main()
{
    vec2 point = vec2(1.0, 0.0);
    for (int i = 0; i < (count & 3); i++)
        point = turn * point;
    result = max(point.x, point.y) + 1.25;
}
