// build: glslang -V --target-env vulkan1.2
// The call changes nothing, but the loop around it waits for another invocation.
// run: --passes=ssa-rewrite,adce
// CHECK: OpLoopMerge
// CHECK: OpFunctionCall
#version 460
layout(std430, binding = 0) coherent buffer Data { uint flag, result; };

bool is_ready() { return flag != 12345u; }

void main() {
    while (!is_ready()) {}
    result = 1u;
}
