// Constants are followed through a variable and into a call.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[index-out-of-range\]
// STDERR: `pick` indexes `table` with 7, outside the range 0 to 3.*\[index-out-of-range\]
// STDERR: `main` indexes `table` with 4.*\[index-out-of-range\]
// STDERR-NOT: \[index-out-of-range\]
// run: -O
// STDERR-NOT: \[division-by-zero\]
// STDERR: `share` divides by zero.*\[division-by-zero\]
// STDERR: `main` divides by zero.*\[division-by-zero\]
// STDERR-NOT: \[division-by-zero\]
#version 460
layout(std430, binding = 0) buffer Data { int count; int data[]; };

int table[4] = int[](1, 2, 3, 4);
int pick(int index) { return table[index]; }
int share(int parts) { return count / parts; }

void main()
{
    int last = 4, nothing = 0;
    data[0] = pick(1) + pick(7) + share(2) + share(0);
    data[1] = table[last] + count % nothing;
}
