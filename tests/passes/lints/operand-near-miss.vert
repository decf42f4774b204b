// The index of the draw is the same for all of it.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[divergent-operand\]
#version 460
layout(push_constant) uniform Settings { vec4 offsets[4]; };
vec4 offset(int index) { return offsets[index]; }

void main() { gl_Position = offset(gl_DrawID); }
