// build: glslang -V -gVS --target-env vulkan1.2
// Nothing writes before `first` is read, so it needs no copy. A store, and a loop that stores, keep the other two.
// execute: 1 5 6 7 8 -> 1 9 7 7 8 6 6 13
// run: --passes=copy-propagate-arrays
// CHECK-NOT: %first = OpVariable
// CHECK: %second = OpVariable
// CHECK: %third = OpVariable
#version 460
layout(std430, binding = 0) buffer Data { int i; int items[4]; int a, b, c; };

void main() {
    int first[4] = items;
    a = first[i];

    int second[4] = items;
    items[1] = 0;
    b = second[i];

    items[1] = 6;
    int third[4] = items;
    for (int trip = 0; trip < 2; trip++) {
        c += third[i] + trip;
        items[1] = 7;
    }
    items[0] = 9;
}
