// A struct that was copied from a uniform is shown through a pointer to it, though most members are never loaded.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// SHOWN: light lamp
// CHECK: (?P<light>%\w+) = OpAccessChain %_ptr_Uniform_Light
// CHECK: DebugValue %\w+ [[light]]
// CHECK: OpAccessChain %_ptr_Uniform_float [[light]]
// CHECK-NOT: OpLoad %Light
#version 460
struct Light { vec3 position; float range; vec3 colour; float power; };
layout(binding = 0) uniform Scene { int count; Light lights[8]; };
layout(location = 0) in float reach;
layout(location = 0) out float result;

float fade(Light lamp) {
    return lamp.power / (1.0 + reach * reach);
}

void main() {
    float sum = 0.0;
    for (int i = 0; i < (count & 7); i++) {
        Light light = lights[i];
        sum += light.range;
        sum += fade(light);
    }
    result = sum;
}
