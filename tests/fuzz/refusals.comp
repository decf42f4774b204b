// Small, since a job is run once for each of its allocations, but with work for most passes and for a lint.
// build: glslang -V -gVS --target-env vulkan1.2
#version 460
layout(std430, binding = 0) buffer Data { int x; };
layout(constant_id = 0) const int COUNT = 2;
int first(int a) {
    if (a > 9)
        return a / 0;
    return a;
}
void main() {
    int sums[2];
    for (int i = 0; i < COUNT; i++)
        sums[i] = first(x + i);
    x = sums[1];
}
