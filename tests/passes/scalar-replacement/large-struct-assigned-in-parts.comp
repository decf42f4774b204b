// build: glslang -V --target-env vulkan1.2
// The struct has more pieces than the limit and is copied whole, but a member is assigned on one path. No phi holds it.
// execute: 1 -> 1 7
// run: -O
// CHECK-NOT: OpPhi %Surface
// CHECK: OpPhi %int
#version 460
struct Surface { int shade; int material[200]; };
layout(std430, binding = 0) buffer Data { int x, y; Surface stored; };

int light(Surface surface) { return surface.shade + surface.material[5]; }

void main() {
    Surface surface = stored;
    if (x > 0) surface.shade = 7 * x;
    y = light(surface);
}
