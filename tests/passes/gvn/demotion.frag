// build: glslang -V --target-env vulkan1.2
// A store before a demotion is seen, though the one after it may not be.
// run: --passes=gvn
// CHECK: OpStore %\w+ %int_1
// CHECK: OpDemoteToHelperInvocation
// CHECK: OpStore %\w+ %int_2
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(std430, binding = 0) buffer Data { int mark; };
layout(location = 0) out float shade;

void main() {
    mark = 1;
    demote;
    mark = 2;
    shade = 0.5;
}
