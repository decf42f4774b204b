// The memory of both globals misses an assignment, which a debugger must still know once they are local.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=gvn,private-to-local
// CHECK-NOT: OpVariable .* Private
// CHECK-NOT: OpStore .* %int_7
// CHECK-COUNT 1: OpStore %parts 
#version 460
layout(std430, binding = 0) buffer Data { int x, y; };
int whole;
int parts[2];
void main() {
    whole = 7;
    parts = int[2](7, 7);
    x = 1;
    whole = y;
    parts = int[2](y, y);
    y = 2;
    x = whole + parts[y & 0];
}
