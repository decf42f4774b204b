// Each way in which control flow parts a quad. A branch is reported once, whatever is under it.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[divergent-derivative\]
// STDERR: \.frag:\d+:.* sample in `branch` \(and 1 more.*\[divergent-derivative\]
// STDERR: derivative in `after_return`.*\[divergent-derivative\]
// STDERR: `after_break`.*\[divergent-derivative\]
// STDERR: `after_continue`.*\[divergent-derivative\]
// STDERR: `next_iteration`.*\[divergent-derivative\]
// STDERR: `trip_count`.*\[divergent-derivative\]
// STDERR: `in_case`.*\[divergent-derivative\]
// STDERR: `after_inner_break`.*\[divergent-derivative\]
// STDERR: `after_discard`.*\[divergent-derivative\]
// STDERR-NOT: \[divergent-derivative\]
#version 460
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform Settings { int count; float level; };
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int material;
layout(location = 0) out vec4 color;

void branch() { if (uv.x > 0.5) color += texture(image, uv) + texture(image, uv.yx); }
void after_return() { if (uv.x > 0.5) return; color.x += dFdx(uv.x); }
void after_break() { for (int i = 0; i < count; i++) { if (uv.x > i) break; color += texture(image, uv); } }
void after_continue() { for (int i = 0; i < count; i++) { if (uv.x > i) continue; color += texture(image, uv); } }
void next_iteration() { for (int i = 0; i < count; i++) { color += texture(image, uv); if (uv.x > i) break; } }
void trip_count() { for (int i = 0; i < int(uv.x); i++) color += texture(image, uv); }
void in_case() { switch (int(uv.x)) { case 1: color += texture(image, uv); } }
void after_inner_break() { switch (count) { case 1: if (uv.x > 0.5) break; color += texture(image, uv); } }
void after_discard() { if (uv.x > 0.5) discard; color += texture(image, uv); }

void main()
{
    color = vec4(0);
    branch();
    after_return();
    after_break();
    after_continue();
    next_iteration();
    trip_count();
    in_case();
    after_inner_break();
    after_discard();
}
