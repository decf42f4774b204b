// build: glslang -V -gVS --target-env vulkan1.0
// run: --passes=upgrade-memory-model
// status: 1
// STDERR: needs SPIR-V 1.3, and the module is 1.0.*cannot-convert
#version 460
void main() {}
