// build: glslang -V -gVS --target-env vulkan1.1
// A default is not a value.
// execute: 0 -> 0 0 1
// execute: 0=1 -> 0 1 1
// run: --passes=simplify-cfg
// CHECK: OpBranchConditional %enabled
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
layout(constant_id = 0) const bool enabled = false;
void main() {
    z = 1;
    if (enabled) y = 1;
}
