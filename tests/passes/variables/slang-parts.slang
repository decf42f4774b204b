struct Span { float low; float high; };
RWStructuredBuffer<float4> data;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    float4x4 turn = float4x4(data[0], data[1], data[2], data[3]);
    data[4] = mul(turn, data[4]);
    turn[0][3] = 0;
    data[5] = mul(turn, data[5]);

    int count = (int(data[6].x * 64) & 3) + 1;
    Span spans[4];
    for (int i = 0; i < count; i++)
        spans[i] = { data[8 + i].x, data[8 + i].y };
    spans[0] = spans[count - 1];
    data[7] = spans[count - 1].high;
    data[8] = spans[0].low;
}
