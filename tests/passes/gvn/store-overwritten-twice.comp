// The second store makes the memory right again only until it is erased too.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=gvn
// CHECK-NOT: OpStore %value %int_[12]$
// CHECK: OpStore %value %int_3$
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z; };
void main() {
    int value = 1;
    value = 2;
    x = y;
    value = 3;
    z = value;
}
