// build: glslang -V -gVS --target-env vulkan1.2
// execute: 7 8 9 -> 8 9 9
// Without the first store to `state.w`, the promoted vector would show its old `w` again after the store to `state.x`.
// run: --passes=gvn
// CHECK: OpStore %state
// CHECK-COUNT 6: OpStore
// run: --passes=gvn,private-to-local,ssa-rewrite
// CHECK-NOT: OpVariable %\w+ (Private|Function)
#version 460
layout(std430, binding = 0) buffer Data { int a, b, c; };
ivec4 state;
void main() {
    state = ivec4(1, 2, 3, 4);
    state.w = a;
    state.x = b;
    state.w = c;
    ivec4 whole = state;
    a = whole.x;
    b = whole.w;
}
