// build: glslang -V -gVS --target-env vulkan1.1
// execute: 0=4 1=2 -> 2 2 4
// run: --specialize=0=4,1=2 --passes=sccp
// CHECK: OpDecorate (?P<size>%\w+) BuiltIn WorkgroupSize
// CHECK: [[size]] = OpConstantComposite %v3uint %uint_2 %uint_1 %uint_1
// CHECK: OpTypeArray %int %int_5
// run: --specialize=0=4,1=2
// CHECK-NOT: OpSpecConstant|SpecId
// run: --specialize=0=4
// CHECK: OpSpecConstantComposite
#version 460
layout(constant_id = 0) const int COUNT = 2;
layout(local_size_x_id = 1) in;
layout(std430, binding = 0) buffer Data { uint invocations, width; int last; };
void main() {
    int ramp[COUNT + 1];
    for (int i = 0; i <= COUNT; i++) ramp[i] = i;
    atomicAdd(invocations, 1u);
    width = gl_WorkGroupSize.x;
    last = ramp[COUNT];
}
