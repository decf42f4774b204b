// build: glslang -V -gVS --target-env vulkan1.2
// Nothing reads the first three constants, so the shader behaves as before with their new defaults.
// run: --spec-defaults=0=-7,1=true,2=0x3f000000 --specialize=9=1
// STDERR: warning: the module has no spec constant 9 \[unknown-spec-id\]
// CHECK-COUNT 4: SpecId
// CHECK-COUNT 3: OpSpecConstant %int -7|OpSpecConstantTrue|OpSpecConstant %float 0.5
// run: --spec-defaults=3=-7 --specialize=3=8
// CHECK-NOT: SpecId 3
// CHECK: OpConstant %int 8
#version 460
layout(constant_id = 0) const int COUNT = 2;
layout(constant_id = 1) const bool FLAG = false;
layout(constant_id = 2) const float SCALE = 1.0;
layout(constant_id = 3) const int USED = 2;
layout(std430, binding = 0) buffer Data { int result; };
void main() { result = USED; }
