// The first gvn erases the store of 2, and the store after it makes the memory right again. The second finds that store
// redundant. Then 2 must not stay on show, nor may the memory once its earlier store has gone too.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=gvn,gvn,ssa-rewrite
// CHECK: DebugValue (?P<value>%\w+) %int_2
// CHECK: DebugValue [[value]] %int_7
// CHECK: OpStore %\w+ %int_5$
// run: --passes=gvn,gvn,sccp,simplify-cfg,gvn
// CHECK-NOT: OpStore %value %int_[27]$
// CHECK: OpStore %value %int_3$
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z; };
void main() {
    int value = 7;
    do {
        y = x;
    } while (false);
    value = 2;
    z = y;
    value = 7;
    y = 5;
    do {
        x = z;
    } while (false);
    value = 3;
    z = value;
}
