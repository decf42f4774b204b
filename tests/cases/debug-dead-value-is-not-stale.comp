// build: glslang -V -gVS --target-env vulkan1.2
// Right result: `spare` and `heat` stay listed. At the store to `second`, `heat` reads 49 or is unavailable,
// never its earlier 7; `spare` reads 21 or is unavailable. With x = 6: first = 7, second = 12.
// execute: 6 -> 6 7 12
// run: -O
// CHECK: (?P<name>%\w+) = OpString "heat"
// CHECK: (?P<heat>%\w+) = .* DebugLocalVariable [[name]]
// CHECK: DebugLocalVariable
// CHECK: (?P<first>%\w+) = OpIAdd
// CHECK: DebugValue [[heat]] [[first]]
// CHECK: OpStore
// CHECK-NOT: OpStore
// CHECK: DebugValue [[heat]] (?![[first]])
// CHECK: OpStore
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int x, first, second; };

void main() {
    int heat = x + 1;
    first = heat;
    int spare = heat * 3;
    heat = heat * heat;
    second = x * 2;
}
