struct Light { float range; float power; float4 colour; };
ConstantBuffer<Light> sun;
RWStructuredBuffer<Light> lamps;
RWStructuredBuffer<float> data;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    Light far = sun;
    data[0] = far.power;
    Light near = lamps[1];
    data[1] = near.range + near.power;
    data[2] = data[3];
}
