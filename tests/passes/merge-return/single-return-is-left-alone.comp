// build: glslang -V -gVS --target-env vulkan1.1
// One return outside every construct needs no scaffolding.
// run: --passes=merge-return
// CHECK-NOT: OpSwitch|OpPhi
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
void main() {
    if (x > 0) y = 1;
}
