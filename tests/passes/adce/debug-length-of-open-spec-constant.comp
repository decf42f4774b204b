// A length that died is unknown for as long as something that it came from can be specialized.
// build: glslang -V -gV --target-env vulkan1.2
// run: -O
// CHECK: DebugTypeArray %\w+ %N$
// CHECK: DebugGlobalVariable .* %uint_32$
// CHECK: DebugTypeArray %\w+ %\d+$
// CHECK: DebugTypeArray %\w+ %uint_4$
// CHECK: DebugTypeArray %\w+ %\d+$
// run: -O --specialize=0=2
// CHECK: DebugTypeArray %\w+ %int_2$
// CHECK: DebugTypeArray %\w+ %int_5$
#version 450
layout(constant_id = 0) const int N = 4;
layout(constant_id = 1) const int UNUSED = 3;
layout(binding = 0) buffer Data { int data[]; };

void main()
{
    uint direct[N];
    uint derived[N * 2 + 1];
    uint mixed[N + UNUSED][UNUSED + 1];
    data[2] = N;
}
