// build: glslang -V -gVS --target-env vulkan1.1
// Whichever version the compiler imports, the output names the one that RenderDoc reads.
// run: --validate-after-all
// CHECK-COUNT 1: OpExtInstImport "NonSemantic.Shader.DebugInfo
// CHECK-COUNT 1: OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
void main() { y = x; }
