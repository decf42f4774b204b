// dxc: -T cs_6_6 -Zi
// Right result: an error on the line of the copy, which spirv-val would let through.
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float> distances;

[numthreads(1, 1, 1)]
void main()
{
    RayDesc ray = {0, 0, 0, 0, 0, 0, 1, 9};
    RayQuery<0> query;
    query.TraceRayInline(scene, 0, 255, ray);
    RayQuery<0> copy = query;
    copy.Proceed();
    distances[0] = copy.CommittedRayT();
}
