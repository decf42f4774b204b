// build: glslang -V -gVS --target-env vulkan1.2
// Once `pair` is promoted only its DebugValue names its constant, whose second part is of a type that is merged away.
// run: --passes=ssa-rewrite,merge-duplicates
// CHECK-COUNT 1: OpTypeStruct %int %bool
#version 460
struct Left { int value; bool flag; };
struct Right { int value; bool flag; };
struct Pair { Left left; Right right; };
layout(std430, binding = 0) buffer Data { int index; };
void main() {
    Pair pair = Pair(Left(1, true), Right(2, false));
    Pair pairs[2];
    pairs[index & 1].left.value = index;
    index = pairs[index & 1].left.value;
}
