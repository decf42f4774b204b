// A write may come before each read that matters.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[uninitialized-read\]
#version 460
layout(std430, binding = 0) buffer Data { int count; int data[]; };

int global;
void produce(inout int value) { value = count; global = count; }

void main()
{
    int previous, guarded, produced;
    ivec2 halves;
    for (int i = 0; i < count; i++) {
        if (i > 0)
            data[i] = previous;
        previous = data[i + 1];
    }
    if (count > 0)
        guarded = 1;
    if (count > 1)
        data[0] = guarded;
    produce(produced);
    halves.x = produced;
    data[1] = halves.x + global;
}
