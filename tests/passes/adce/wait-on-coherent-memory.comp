// build: glslang -V --target-env vulkan1.2
// The loop does nothing but wait for another invocation.
// run: --passes=adce
// CHECK: OpLoopMerge
// CHECK: OpLoad
// CHECK: OpBranchConditional
#version 450
layout(binding=0) coherent buffer B{int flag; int data; int o;};
void main(){ while(flag==0){} memoryBarrierBuffer(); o=data; }
