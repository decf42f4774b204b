// The code is the same under other ids. test_canonical_ids.py tests the ids themselves.
// build: glslang -V -gVS --target-env vulkan1.2
// execute: 4 -> 4 6
// run: --passes=O,canonicalize-ids
// CHECK: %\d{4,} = OpPhi
// CHECK: OpLoopMerge
#version 460
layout(std430, binding = 0) buffer Data { int count, sum; };
void main()
{
    for (int i = 0; i < (count & 15); i++)
        sum += i;
}
