struct Lens {
    float near, far;
    float2 jitter;
    float depth(float z)
    {
        return near + z * far;
    }
};
struct Lenses { Lens items[4]; };
ConstantBuffer<Lenses> lenses;
RWStructuredBuffer<float> data;

float blur(Lens copy, float z)
{
    return z * copy.far;
}

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    int index = int(id.x & 3);
    data[0] = lenses.items[3].depth(data[0]);
    Lens lens = lenses.items[index];
    data[1] = blur(lens, data[1]);
    data[index + 2] = 1;
}
