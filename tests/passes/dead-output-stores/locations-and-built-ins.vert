// Each store has a number of its own. The position is always live, and so is what the shader reads back.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=dead-output-stores --live-locations=2,5-6 --live-built-ins=ClipDistance
// CHECK-NOT: OpStore .* %float_[125]$
// CHECK: OpStore .* %float_3$
// CHECK: OpStore .* %float_4$
// CHECK-NOT: OpStore .* %float_[125]$
// CHECK: OpStore .* %float_6$
// CHECK-COUNT 2: OpStore
// run: --passes=dead-output-stores --live-locations=none
// CHECK-COUNT 4: OpStore
// run: --passes=dead-output-stores
// CHECK-COUNT 8: OpStore
// run: --passes=dead-output-stores --live-locations=3-1
// status: 2
// STDERR: "3-1" is not a live location
// run: --passes=dead-output-stores --live-built-ins=Pointsize
// status: 2
// STDERR: "Pointsize" is not a live built-in
#version 460
layout(location = 0) out float unread;
layout(location = 1) out float pair[2];
layout(location = 3) out float readBack;
layout(location = 4) out float partlyLive[2];
void main()
{
    unread = 1.0;
    pair[0] = 2.0;
    pair[1] = 3.0;
    readBack = 4.0;
    gl_PointSize = 5.0;
    gl_ClipDistance[0] = 6.0;
    partlyLive = float[](7.0, 8.0);
    gl_Position = vec4(readBack);
}
