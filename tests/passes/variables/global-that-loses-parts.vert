// Two elements each miss a store, and their times overlap. The array's memory is right only once both are overwritten.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// CHECK: OpStore
// CHECK-NOT: DebugDeclare
// CHECK: OpStore
// CHECK: DebugDeclare %\w+ %weights
// CHECK: OpStore %last
#version 460
layout(location = 0) in vec4 source;
layout(location = 0) out float weights[2];
layout(location = 2) out float last;

void main() {
    weights[0] = source.x;
    weights[1] = source.y;
    weights[0] = source.z;
    weights[1] = source.w * source.z;
    last = source.w * source.w;
}
