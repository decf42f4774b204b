// build: glslang -V --target-env vulkan1.2
// A load of one component takes it from the vector that was stored.
// run: --passes=gvn
// CHECK: (?P<tint>%\w+) = OpLoad %v4float %tint
// CHECK-NOT: OpLoad|OpAccessChain
// CHECK: OpCompositeExtract %float [[tint]] 3
#version 460
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 colour;
layout(location = 1) out float alpha;

void main() {
    colour = tint;
    alpha = colour.a;
}
