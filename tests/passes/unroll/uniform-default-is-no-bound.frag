// build: glslang -G
// The application may change a uniform, so its default gives no trip count.
// run: -O
// CHECK: OpVariable %\w+ UniformConstant
// CHECK: OpLoopMerge
#version 450
layout(location=0) uniform int n = 2;
layout(location=0) in float x; layout(location=0) out float o;
void main(){ float s=x; for(int i=0;i<n;i++) s=sin(s); o=s; }
