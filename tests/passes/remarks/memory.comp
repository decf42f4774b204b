// build: glslang -V -gVS --target-env vulkan1.2
// run: -O --remarks
// STDERR: memory.comp:14:.* `lights` stays in memory: indexed dynamically at line 17 .*\[stays-in-memory\]
// STDERR-NOT: stays-in-memory
// run: -O --remarks
// STDERR-NOT: `later` stays
// STDERR-COUNT 1: :15:.* `tmp` optimized away .*\[optimized-away\]
// run: -O
// STDERR-NOT: remark
#version 460
layout(binding = 0) buffer Data { int x, y, values[]; } data;
void main() {
    int later[2];
    int lights[3] = int[](data.x, data.y, 3);
    int tmp = data.values[7] * data.x;
    for (int i = 0; i < 2; i++) later[i] = data.values[i];
    data.y = lights[data.x] + later[0] * later[1];
}
