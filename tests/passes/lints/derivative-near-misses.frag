// Every sample here is reached by whole quads.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[divergent-derivative\]
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_KHR_shader_subgroup_vote : require
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform Settings { int count; float level; };
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int material;
layout(location = 0) out vec4 color;

struct Pair { float steady, varied; };
float global;
float twice(float x) { return x + x; }
float first(Pair pair) { return pair.steady; }
void copy(float from, out float to) { to = from; }
void returns_early() { if (uv.x > 0.5) return; color.x += 1; }

void main()
{
    color = vec4(0);
    if (level > 0.5) color += texture(image, uv);
    if (material == 1 || gl_FrontFacing) color += texture(image, uv);
    if (subgroupAny(uv.x > 0.5)) color += texture(image, uv);
    if (uv.x > 0.5) color += textureLod(image, uv, 0);

    // Invocations meet again.
    for (int i = 0; i < count; i++) { if (uv.x > i) break; }
    for (int i = 0; i < count; i++) { color += texture(image, uv); if (uv.x > i) continue; color.x += 1; }
    returns_early();
    color += texture(image, uv);

    // One call's arguments say nothing about another's.
    float reused = twice(uv.x);
    color.x += reused;
    reused = twice(level);
    if (reused > 0.5) color += texture(image, uv);
    copy(uv.x, reused);
    color.x += reused;
    copy(level, reused);
    if (reused > 0.5) color += texture(image, uv);
    global = level;
    if (global > 0.5) color += texture(image, uv);
    global = uv.x;

    Pair pair = Pair(level, uv.x);
    vec2 both = vec2(level, uv.x);
    if (first(pair) > both.x) color += texture(image, uv);

    if (uv.x > 0.5) demote;
    color += texture(image, uv);
}
