// A test may guard a constant, and a spec constant's default is not its value.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[(index-out-of-range|division-by-zero)\]
#version 460
layout(std430, binding = 0) buffer Data { int count; int data[]; };

layout(constant_id = 0) const int parts = 0;
int table[4] = int[](1, 2, 3, 4);
int pick(int index) { return index < 4 ? table[index] : 0; }
int share(int among) { if (among == 0) return 0; return count / among; }

void main()
{
    int last = 3, changed = 0;
    changed = count;
    data[4] = table[last] + count / changed + count / parts + pick(4) + share(0);
}
