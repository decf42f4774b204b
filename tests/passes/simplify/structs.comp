// build: glslang -V -gVS --target-env vulkan1.2
// execute: 3 4 -> _ _ 4 3 3 4
// run: --passes=ssa-rewrite,simplify
// CHECK-NOT: OpCompositeInsert|OpCompositeExtract
#version 460
layout(local_size_x = 1) in;
struct Pair { int a, b; };
layout(std430, binding = 0) buffer Data { int x, y, r[2]; Pair copy; };

void main() {
    Pair pair;
    pair.a = 0;
    pair.b = y;
    pair.a = x;
    r[0] = pair.b;
    r[1] = pair.a;
    copy = pair;
}
