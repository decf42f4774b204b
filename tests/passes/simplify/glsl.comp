// build: glslang -V -gVS --target-env vulkan1.2
// execute: 3.0 -> _ 9.0 1.0 3.0 3.0 1.0
// run: --passes=ssa-rewrite,simplify
// CHECK-NOT: Pow|FMix
// CHECK: FClamp %\w+ %float_0 %float_1
// CHECK: FAbs
// CHECK-NOT: FAbs|FMix|FClamp
// CHECK: FMax
// CHECK: FMin
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { float a, r[5]; };

void main() {
    float x = a;
    r[0] = pow(x, 2.0);
    r[1] = min(max(x, 0.0), 1.0);
    r[2] = abs(-abs(x));
    r[3] = mix(x, 7.0, 0.0);
    r[4] = min(max(x, 2.0), 1.0);
}
