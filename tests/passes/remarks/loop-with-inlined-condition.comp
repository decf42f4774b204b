// The header ends in code of `more`, but the loop is that of `sum`.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O --remarks
// STDERR: :11:.* not unrolled: the trip count depends on `data` \(`rows\[\].count`\)
#version 460
struct Row { int count; };
layout(binding = 0) buffer Data { int x; Row rows[]; } data;
bool more(int i) { if (i > data.rows[i].count) return false; return true; }
int sum() {
    int total = 0;
    for (int i = 0; more(i); i++)
        total += i;
    return total;
}
void main() { data.x = sum(); }
