// Once the store to the point size is gone, the block ends with the position.
// build: glslang -V -gVS --target-env vulkan1.2
// run: --passes=dead-output-components
// CHECK: %gl_PerVertex = OpTypeStruct %v4float %float$
// run: --passes=dead-output-stores,dead-output-components --live-built-ins=none
// CHECK-NOT: BuiltIn PointSize
// CHECK: %gl_PerVertex = OpTypeStruct %v4float$
#version 460
void main()
{
    gl_Position = vec4(1.0);
    gl_PointSize = 2.0;
}
