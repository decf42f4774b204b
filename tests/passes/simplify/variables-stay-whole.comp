// build: glslang -V -gVS --target-env vulkan1.2
// execute: 1 2 3 4 -> _ _ _ _ 1 2 3 4 6
// Both rewrites would be free to a driver, and would leave the debugger nothing to show for the variable.
// run: --passes=ssa-rewrite,simplify
// CHECK: (?P<reversed>%\w+) = OpVectorShuffle %v4int %\w+ %\w+ 3 2 1 0
// CHECK: DebugValue %\w+ [[reversed]]
// CHECK: (?P<doubled>%\w+) = OpIMul %int %\w+ %int_2
// CHECK: DebugValue %\w+ [[doubled]]
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { ivec4 given, restored; int scaled; };

void main() {
    ivec4 reversed = given.wzyx;
    restored = reversed.wzyx;
    int doubled = given.x * 2;
    scaled = doubled * 3;
}
