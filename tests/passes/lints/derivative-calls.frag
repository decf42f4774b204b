// Divergence crosses calls in both directions.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[divergent-derivative\]
// STDERR: `called_in_branch`.*\[divergent-derivative\]
// STDERR: `by_argument`.*\[divergent-derivative\]
// STDERR: `by_result`.*\[divergent-derivative\]
// STDERR: `by_early_result`.*\[divergent-derivative\]
// STDERR: `by_out_parameter`.*\[divergent-derivative\]
// STDERR: `by_global`.*\[divergent-derivative\]
// STDERR: `by_discard`.*\[divergent-derivative\]
// STDERR-NOT: \[divergent-derivative\]
#version 460
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform Settings { int count; float level; };
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int material;
layout(location = 0) out vec4 color;

float global;
float twice(float x) { return x + x; }
int side() { if (uv.x > 0.5) return 1; return 0; }
void copy(float from, out float to) { to = from; }
void remember() { global = uv.x; }
void clip() { if (uv.y > 0.5) discard; }

void called_in_branch() { color += texture(image, uv); }
void by_argument(float x) { if (x > 0.5) color += texture(image, uv); }
void by_result() { if (twice(twice(uv.x)) > 0.5) color += texture(image, uv); }
void by_early_result() { if (side() == 1) color += texture(image, uv); }
void by_out_parameter() { float x; copy(uv.x, x); if (x > 0.5) color += texture(image, uv); }
void by_global() { if (global > 0.5) color += texture(image, uv); }
void by_discard() { clip(); color += texture(image, uv); }

void main()
{
    color = vec4(0);
    if (uv.x > 0.5)
        called_in_branch();
    by_argument(level);
    by_argument(uv.x);
    by_result();
    by_early_result();
    by_out_parameter();
    remember();
    by_global();
    by_discard();
}
