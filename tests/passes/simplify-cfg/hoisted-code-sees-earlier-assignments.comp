// build: glslang -V -gVS --target-env vulkan1.2
// execute: 6 1 -> 6 1 37
// The sum keeps its line when it leaves its arm, and becomes the first stop there. `scale` must be stated before it.
// run: --passes=ssa-rewrite,simplify-cfg
// CHECK: (?P<scale>%\w+) = OpIMul
// CHECK: DebugValue %\w+ [[scale]]
// CHECK: OpIAdd
// CHECK-NEXT: OpSelect
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int x, flag, y; };

void main() {
    bool wanted = flag != 0;
    int scale = x;
    scale *= scale;
    if (wanted) scale = scale + 1;
    y = scale;
}
