// RenderDoc shows a pointer into a storage buffer as the buffer's binding, so no vector is shown through one.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// SHOWN: tint
// CHECK: (?P<scale>%\w+) = OpAccessChain %_ptr_StorageBuffer_v4float
// CHECK-NOT: DebugValue %\w+ [[scale]]\b
#version 460
layout(binding = 0) restrict readonly buffer Table { vec4 scales[2]; };
layout(binding = 1) uniform Settings { vec4 tints[2]; };
layout(binding = 2) restrict buffer Out { vec4 results[4]; };

void main() {
    results[0] = scales[1] * tints[1];
    if (results[1].x > 0.5) {
        vec4 scale = scales[1];
        vec4 tint = tints[1];
        results[2] = vec4(1.0);
    }
}
