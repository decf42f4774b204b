// Transform feedback reads an output that no stage does.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=dead-output-stores --live-locations=none
// CHECK-NOT: OpStore %unread
// CHECK: OpStore %captured
#version 460
layout(location = 0) out float unread;
layout(location = 1, xfb_buffer = 0, xfb_offset = 0) out float captured;
void main()
{
    unread = 1.0;
    captured = 2.0;
}
