// build: glslang -V --target-env vulkan1.2
// Right result: `lights` is indexed by constants only, since `which` differs between invocations.
// run: -O
// CHECK-NOT: OpAccessChain \S+ %lights %\d
#version 450
struct Light { vec4 colour; vec4 place; };
layout(binding = 0) uniform Block { vec4 colour; vec4 place; } lights[2];
layout(location = 0) flat in uint which;   // differs between invocations
layout(location = 0) out vec4 o;
void main()
{
    Light both[2] = Light[2](Light(lights[0].colour, lights[0].place), Light(lights[1].colour, lights[1].place));
    o = both[which].colour;
}
