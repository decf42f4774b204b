// Each loop is too large to try. That is the reason only where the trips could have been counted.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=inline,ssa-rewrite,simplify-cfg,unroll{unhinted=4} --remarks
// STDERR: :13:.* not unrolled: the trip count depends on `settings` \(`count`\)
// STDERR: :14:.* not unrolled: the trip count depends on `settings`
// STDERR: :19:.* not unrolled: the copies would pass the size limit
// STDERR: :20:.* not unrolled: the trip count depends on another loop at line 19
// STDERR: :21:.* not unrolled: the trip count depends on `data`
#version 460
layout(push_constant) uniform Settings { int count; } settings;
layout(binding = 0) buffer Data { int values[]; } data;
void main() {
    for (int i = 0; i < settings.count; i++) data.values[i] += 1;
    for (int i = 0; true; i++) {
        if (i >= settings.count) break;
        if (data.values[i] == 0) return;
        data.values[i] += 2;
    }
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < i; j++) data.values[j] += 3;
    for (int i = 0; i < data.values.length(); i++) data.values[i] += 4;
}
