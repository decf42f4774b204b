struct Ray { float origin; float2 span; };
RWStructuredBuffer<float> data;

void advance(inout float position, float by)
{
    data[4] += position;
    position += by;
    data[5] += position;
}

void scale(inout float element)
{
    data[6] += element;
    element *= 3;
    data[7] += element;
}

[numthreads(1, 1, 1)]
void main()
{
    Ray ray = {data[0], data[1], data[2]};
    advance(ray.origin, ray.span.x);
    advance(ray.origin, ray.span.y);
    float pair[2] = {data[8], data[9]};
    [unroll] for (int i = 0; i < 2; i++)
        scale(pair[i]);
    data[3] = ray.origin + pair[0] * pair[1];
}
