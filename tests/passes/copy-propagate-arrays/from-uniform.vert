// build: glslang -V --target-env vulkan1.2
// A copy of a uniform array, and a copy of that, are read in place, though the layouts differ.
// run: --passes=copy-propagate-arrays
// CHECK-NOT: OpVariable %\w+ Function|OpCopyLogical
// CHECK: (?P<light>%\w+) = OpAccessChain %_ptr_Uniform_Light\w* %\w+ %int_0 %\w+
// CHECK: (?P<weights>%\w+) = OpAccessChain \S+ [[light]] %int_1$
// CHECK: OpAccessChain %_ptr_Uniform_float [[weights]] %\w+$
#version 460
struct Light { vec4 position; float weights[3]; };
layout(binding = 0) uniform Scene { Light lights[4]; };
layout(location = 0) in ivec2 which;

void main() {
    Light light = lights[which.x];
    float weights[3] = light.weights;
    gl_Position = light.position * weights[which.y];
}
