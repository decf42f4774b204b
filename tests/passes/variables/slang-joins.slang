RWStructuredBuffer<int> data;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    int rounds = data[0] & 7;
    int older = 0;
    int newer = 1;
    int odd = 0;
    for (int i = 0; i < rounds; i++) {
        int sum = older + newer;
        older = newer;
        newer = sum;
        if ((sum & 1) != 0) {
            data[8 + odd] = sum;
            odd++;
        }
        if (sum == data[1])
            break;
    }
    data[2] = older;
    data[3] = newer;
    data[4] = odd;
}
