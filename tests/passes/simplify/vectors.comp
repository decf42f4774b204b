// build: glslang -V -gVS --target-env vulkan1.2
// execute: 1 2 3 4 5 6 7 8 -> _ _ _ _ _ _ _ _ 7 6 5 4 1 2 3 4 1 2 3 9 2 1 6 5 6
// run: --passes=ssa-rewrite,simplify
// CHECK: (?P<a>%\w+) = OpLoad %v4int
// CHECK: (?P<b>%\w+) = OpLoad %v4int
// CHECK: OpVectorShuffle %v4int [[b]] [[a]] 2 1 0 7
// CHECK: OpStore %\w+ [[a]]
// CHECK: OpCompositeInsert %v4int %int_9 [[a]] 3
// CHECK: OpVectorShuffle %v4int [[a]] [[b]] 1 0 5 4
// CHECK: OpCompositeExtract %int %\w+ 1
// run: --passes=ssa-rewrite,simplify --debug-info=strip
// CHECK-COUNT 4: OpVectorShuffle|OpComposite
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { ivec4 first, second, r[4]; int picked; };

void main() {
    ivec4 a = first, b = second;
    ivec4 v = a;
    v.xyz = b.zyx;
    r[0] = v;
    r[1] = ivec4(a.w, a.z, a.y, a.x).wzyx;
    r[2] = ivec4(a.xyz, 9);
    r[3] = ivec4(a.y, a.x, b.yx);
    int index = 1;
    picked = v[index];
}
