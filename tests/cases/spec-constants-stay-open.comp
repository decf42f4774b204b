// build: glslang -V --target-env vulkan1.2
// Right result: no default value is folded in, equal defaults are not merged, and the workgroup size stays open.
// Defaults give r = {3, 2}; constants 0, 1, 2, 3 set to 4, 5, true, 2 give r = {-21, 5} and 2 invocations.
// execute: -> 3 2 1
// execute: 0=4 1=5 2=1 3=2 -> -21 5 2
// run: -O
// CHECK-COUNT 4: SpecId
// CHECK-COUNT 2: OpSpecConstant %int 2
// CHECK-COUNT 1: OpSpecConstantFalse
// CHECK-COUNT 1: OpLoopMerge
// run: -O
// CHECK: OpDecorate (?P<size>%\w+) BuiltIn WorkgroupSize
// CHECK: [[size]] = OpSpecConstantComposite
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(constant_id = 0) const int COUNT = 2;
layout(constant_id = 1) const int STRIDE = 2;
layout(constant_id = 2) const bool FLIP = false;
layout(local_size_x_id = 3) in;
layout(std430, binding = 0) buffer Data { int r[2]; uint invocations; };

void main() {
    int ramp[COUNT + 1];
    [[unroll]] for (int i = 0; i <= COUNT; i++) ramp[i] = i * STRIDE + 1;
    int last = FLIP ? -ramp[COUNT] : ramp[1];
    if (atomicAdd(invocations, 1u) == 0u) {
        r[0] = last;
        r[1] = STRIDE;
    }
}
