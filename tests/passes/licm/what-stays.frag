// build: glslang -V --target-env vulkan1.2
// A derivative stays, and so do the work of only some trips and a division that a break guards.
// run: --passes=ssa-rewrite,licm
// CHECK: OpAccessChain %_ptr_Uniform_float
// CHECK-NEXT: OpLoad
// CHECK: OpLoopMerge
// CHECK: OpDPdx
// CHECK: Sin
// CHECK: OpLoopMerge
// CHECK: OpSDiv
#version 460
layout(binding = 0) uniform Settings { int taps; float gain; };
layout(location = 0) in float x;
layout(location = 1) flat in int divisor;
layout(location = 0) out float result;

void main() {
    float sum = 0.0;
    for (int i = 0; i < taps; i++) {
        sum += dFdx(x) * gain;
        if (sum > 2.0) sum += sin(x);
    }
    for (int i = 0; i < 8; i++) {
        if (divisor != 0) sum += float(100 / divisor); else break;
    }
    result = sum;
}
