// glslang describes a long vector as a vector, which spirv-val takes only up to four components.
// build: glslang -V -gVS --target-env vulkan1.3
// needs: glslang 16.6
// invalid: it has that fault
// run: -O
// STDERR: remark: repaired .* a vector of more than four components
// CHECK: DebugTypeArray %\w+ %uint_6$
// CHECK-NOT: DebugTypeVector %\w+ %uint_6$
// SHOWN: row
#version 460
#extension GL_EXT_long_vector : enable
layout(std430, binding = 0) buffer Data { int data[]; };

void main()
{
    vector<int, 6> row = vector<int, 6>(data[0]);
    row[4] = data[1];
    data[2] = row[data[3] & 3] + row[4];
}
