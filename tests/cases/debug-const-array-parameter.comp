// build: glslang -V -gVS --target-env vulkan1.2
// Right result: after inlining, the by-value array parameter is described by DebugValue, never by a DebugDeclare of
// something that is not a variable.
// execute: random
// run: --passes=inline
// CHECK: (?P<pair>%\w+) = OpLoad %_arr_uint
// CHECK-NOT: DebugDeclare %\w+ [[pair]]
// CHECK: DebugValue %\w+ [[pair]]
// CHECK-NOT: DebugDeclare %\w+ [[pair]]
// run: -O
// CHECK-NOT: OpFunctionCall
// CHECK-NOT: DebugDeclare %\w+ %\d
// CHECK: DebugValue
#version 450
layout(local_size_x = 16) in;
layout(std430, binding = 0) readonly buffer I { uint src[]; };
layout(std430, binding = 1) buffer O { uint dst[]; };

uint pick(const in uint pair[2], uint i) {
    return pair[i & 1u];
}

void main() {
    uint pair[2] = uint[2](src[0], src[1]);
    dst[gl_GlobalInvocationID.x] = pick(pair, src[2]);
}
