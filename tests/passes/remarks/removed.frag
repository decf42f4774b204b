// build: glslang -V -gVS --target-env vulkan1.2
// run: -O --remarks
// STDERR-COUNT 1: :13:.* binding 4 of set 1 removed: `spare` is unused .*\[binding-removed\]
// STDERR-COUNT 1: :14:.* input `uv` removed.*\[input-removed\]
// STDERR-COUNT 1: spec constant 2 removed: `SCALE` is unused .*\[spec-constant-removed\]
// STDERR-COUNT 1: capability DerivativeControl removed.*\[capability-removed\]
// STDERR-COUNT 1: \d+ instructions became 5 .*\[pass-statistics\]
// run: -O --remarks --preserve-bindings
// STDERR-NOT: binding-removed
#version 460
layout(constant_id = 2) const float SCALE = 2.0;
layout(location = 0) out vec4 colour;
layout(set = 1, binding = 4) uniform sampler2D spare;
layout(location = 0) in vec2 uv;
void main() {
    vec4 unused = texture(spare, dFdxFine(uv)) * SCALE;
    colour = vec4(1.0);
}
