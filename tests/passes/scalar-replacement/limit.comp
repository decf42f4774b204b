// build: glslang -V -gVS --target-env vulkan1.1
// Above the limit, an array that is only moved as a whole stays whole.
// run: --passes=scalar-replacement{limit=4}
// CHECK: %copy = OpVariable %_ptr_Function__arr
// run: --passes=scalar-replacement
// CHECK-NOT: OpVariable %_ptr_Function__arr
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
shared int from[16], to[16];
void main() {
    int copy[16] = from;
    to = copy;
}
