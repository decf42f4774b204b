// The second copy ends the first one's memory inside the inner loop, so no path has `last` after that loop.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=inline
// CHECK-NOT: OpFunctionCall
#version 460
layout(std430, binding = 0) buffer Data { int x, y; };
int count() {
    int rounds = 0;
    do {
        int trips = 0;
        while (trips++ < 3) {
            int last = 31;
        }
    } while (++rounds < 2);
    return rounds;
}
void main() {
    x = count();
    y = count();
}
