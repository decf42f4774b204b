// build: glslang -V --target-env vulkan1.2
// The uniform load and the integer product leave the loop. What would take a vector register stays.
// run: -O
// CHECK: OpIMul
// CHECK: OpLoad %float
// CHECK: OpPhi
// CHECK: Cos
// CHECK: Normalize
// CHECK: OpBitwiseXor
// run: -O --passes=licm
// CHECK: Cos
// CHECK: Normalize
// CHECK: OpBitwiseXor
// CHECK: OpPhi
#version 460
layout(binding = 0) uniform Settings { int rows, columns; float angle; };
layout(location = 0) in vec3 normal;
layout(location = 1) flat in int mask;
layout(location = 0) out vec3 result;

void main() {
    vec3 sum = vec3(0.0);
    int i = 0;
    do {
        int step = rows * columns;
        sum = sum * cos(angle) + normalize(normal);
        i += step + (i & (mask ^ 5));
    } while (i < 100);
    result = sum;
}
