// build: glslang -V -gVS --target-env vulkan1.2
// Unused resources and inputs leave the interface unless they are to be preserved. An output always stays.
// run: --passes=adce
// CHECK-NOT: OpEntryPoint.*%(spare|picture)
// CHECK: OpEntryPoint.*%unwritten
// run: --passes=adce --preserve-bindings
// CHECK: %picture = OpVariable
// run: --passes=adce --preserve-interface
// CHECK: OpEntryPoint.*%spare
#version 460
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 spare;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 unwritten;
void main() {
    vec4 unused = texture(picture, spare);
    colour = vec4(1.0);
}
