// Each way in which divergence reaches a condition through data.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[divergent-derivative\]
// STDERR: `chosen`.*\[divergent-derivative\]
// STDERR: `left_loop`.*\[divergent-derivative\]
// STDERR: `member`.*\[divergent-derivative\]
// STDERR: `element`.*\[divergent-derivative\]
// STDERR: `short_circuit`.*\[divergent-derivative\]
// STDERR-NOT: \[divergent-derivative\]
#version 460
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform Settings { int count; float level; };
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int material;
layout(location = 0) out vec4 color;

struct Pair { float steady, varied; };
void chosen() { int n = 0; if (uv.x > 0.5) n = 1; if (n == 1) color += texture(image, uv); }
void left_loop() { int i = 0; while (uv.x > i) i++; if (i == 2) color += texture(image, uv); }
void member() { Pair pair = Pair(level, uv.x); if (pair.varied > 0.5) color += texture(image, uv); }
void element() { float a[2] = float[](0, 0); a[int(uv.x)] = 1; if (a[0] > 0.5) color += texture(image, uv); }
void short_circuit() { if (count > 0 && sin(uv.x) > 0.5) color += texture(image, uv); }

void main()
{
    color = vec4(0);
    chosen();
    left_loop();
    member();
    element();
    short_circuit();
}
