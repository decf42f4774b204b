// build: glslang -V --target-env vulkan1.2
// Right result: NoContraction stays on every inlined operation, and none is reassociated, cancelled or merged
// into an unmarked twin. With big = 16777216 and small = 0.75: lost = 0.75, snapped = 1, loose = 16777216.
// execute: 16777216.0 0.75 -> _ _ 0.75 1.0 16777216.0
// run: --passes=inline,ssa-rewrite,simplify,gvn,simplify,adce
// CHECK-COUNT 5: OpDecorate %\w+ NoContraction
// CHECK: OpFunction %void
// CHECK-COUNT 6: OpFAdd|OpFSub
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { float big, small, lost, snapped, loose; };

float roundingError(float a, float b) {
    precise float sum = a + b;
    precise float error = b - (sum - a);
    return error;
}

float nearestWhole(float x) {
    precise float whole = (x + 12582912.0) - 12582912.0;
    return whole;
}

void main() {
    float a = big, b = small;
    loose = a + b;
    lost = roundingError(a, b);
    snapped = nearestWhole(b);
}
