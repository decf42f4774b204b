// dxc: -T lib_6_6
// Right result: the ray generation shader lists the helper's payload. DXC lists it with the miss shader.
RaytracingAccelerationStructure scene;
RWTexture2D<float4> image;

struct Payload {
    float4 colour;
};

float4 trace(float3 origin)
{
    Payload payload = (Payload)0;
    RayDesc ray = {origin, 0, float3(0, 1, 0), 9};
    TraceRay(scene, 0, 255, 0, 1, 0, ray, payload);
    return payload.colour;
}

[shader("raygeneration")]
void generate()
{
    image[DispatchRaysIndex().xy] = trace(1);
}

[shader("miss")]
void miss(inout Payload payload)
{
    payload.colour = 1;
}
