// build: glslang -V --target-env vulkan1.2
// The loop is what makes the index uniform, so the push constants are read inside it.
// run: -O
// CHECK: OpLoopMerge
// CHECK: OpAccessChain %_ptr_PushConstant
// CHECK: OpIAdd
// CHECK-NOT: OpAccessChain %_ptr_PushConstant
#version 460
struct Material {
    vec4 base;
    vec4 glow;
};
layout(location = 0) flat in uint id;
layout(location = 0) out vec4 colour;
layout(push_constant) uniform P
{
    Material mats[4];
};
void main()
{
    Material m;
    for (uint i = 0;; i++) {
        if (i == id) {
            m = mats[i];
            break;
        }
    }
    colour = m.base + m.glow;
}
