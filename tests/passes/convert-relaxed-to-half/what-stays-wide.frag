// A guard that would become zero, a factor that would become infinite, a derivative, and what is precise.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=ssa-rewrite,convert-relaxed-to-half
// CHECK: OpFSub %half
// CHECK: OpFAdd %float
// CHECK: OpFMul %float
// CHECK: OpDPdx %float
// CHECK: OpFDiv %float
#version 460
precision mediump float;
layout(location = 0) in float x;
layout(location = 0) out vec4 colour;
void main()
{
    float guarded = (x - 0.5) + 1e-8;
    float scaled = x * 1e6;
    float slope = dFdx(x);
    precise float exact = x / 3.0;
    colour = vec4(guarded, scaled, slope, exact);
}
