// build: glslang -V --target-env vulkan1.2
// One element is read in place of the whole record, and as non-uniformly.
// run: -O
// CHECK-NOT: OpVariable %\w+ Function
// CHECK: OpAccessChain %_ptr_StorageBuffer_float %records
#version 460
#extension GL_EXT_nonuniform_qualifier : require
struct Record { float weights[64]; };
layout(std430, binding = 0) readonly buffer Records { Record record; } records[];
layout(location = 0) flat in ivec2 place;
layout(location = 0) out float result;

void main() {
    Record record = records[nonuniformEXT(place.x)].record;
    result = record.weights[place.y & 63];
}
