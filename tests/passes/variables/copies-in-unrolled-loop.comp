// Each trip and each call copies another element, and must not be shown the pointer of the one before.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// SHOWN: light
// run: --passes=scalar-replacement,ssa-rewrite,adce,unroll,inline,sccp,gvn
// SHOWN: index
#version 460
#extension GL_EXT_control_flow_attributes : require
struct Light { float range; float power; };
layout(binding = 0) uniform Scene { Light lights[4]; vec4 tints[4]; };
layout(binding = 1) restrict buffer Out { vec4 results[16]; };

void paint(int index) {
    vec4 tint = tints[index];
    results[8 + index] = vec4(1.0);
}

void main() {
    results[12] = tints[0] + tints[1] + tints[2] + tints[3];
    vec4 last = tints[3];
    [[unroll]] for (int i = 0; i < 3; i++) {
        Light light = lights[i];
        results[i].x = light.power;
        last = tints[i];
        paint(i);
    }
    paint(3);
    results[13] = vec4(2.0);
}
