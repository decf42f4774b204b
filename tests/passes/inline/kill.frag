// build: glslang -V -gVS --target-env vulkan1.1
// OpKill is inlined in a loop's body. In its continue construct the wrapper is inlined, and the call that kills is not.
// run: --passes=inline
// CHECK: %main = OpFunction
// CHECK-COUNT 1: OpKill
// CHECK-NOT: OpFunctionCall
// CHECK: OpFunctionCall %void %clip
// CHECK-NOT: OpFunctionCall|OpKill
// CHECK: OpFunctionEnd
#version 460
layout(location = 0) in float fade;
layout(location = 0) out float colour;
void clip(float a) { if (a < 0.5) discard; }
float advance(float a) { clip(a); return a * fade; }
void main() {
    for (float a = 9.0; a > 1.0; a = advance(a)) {
        clip(a - fade);
        colour = a;
    }
}
