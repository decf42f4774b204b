// build: glslang -V -gVS --target-env vulkan1.3
// However deep the nest, no branch may be left with two equal targets, which SPIR-V 1.6 forbids.
// run: --passes=ssa-rewrite,simplify-cfg{flatten=0}
// CHECK-NOT: OpBranchConditional %\w+ (%\w+) \1$
#version 460
layout(std430, binding = 0) buffer Data { int x, y, z, w; };
#define NEST(inner) if (c) { if (c) { if (c) { if (c) { inner } } } }
void main() {
    bool c = x > 0;
    NEST(NEST(NEST(NEST(;))))
    y = 1;
}
