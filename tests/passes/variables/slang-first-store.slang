RWStructuredBuffer<int> data;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    int step = data[0];
    int sum = 1;
    for (int i = 0; i < (step & 3) + 1; i++)
        sum += step;
    data[1] = sum;
}
