// build: glslang -V -gVS --target-env vulkan1.2
// execute: 0 -> 9
// The stand-ins of `flags` in both functions share its memory. Reading and writing the output must not restate them.
// run: --passes=inline,gvn,private-to-local
// CHECK: OpVariable %_ptr_Function_int Function
// CHECK: DebugDeclare \S+ %flags
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Results { int sum; int results[8]; int spare; };
int flags = 8;

int mark(inout int unused) {
    flags |= 1;
    return 1;
}

void main() {
    results[mark(spare) & 7] = 1;
    int marked = mark(flags);
    sum = flags;
}
