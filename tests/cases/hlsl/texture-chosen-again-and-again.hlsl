// dxc: -T ps_6_6
// Right result: each choice gets one number, which the accesses after it share. The first can only be `day`.
Texture2D<float> day, night;

float main(nointerpolation uint2 at : AT) : SV_Target
{
    Texture2D<float> sky = day;
    float sum = sky[at];
    [unroll] for (uint i = 0; i < 6; i++) {
        if (at.x >> i & 1) {
            if (i & 1)
                sky = day;
            else
                sky = night;
        }
        sum += sky[at + i + 1];
    }
    return sum;
}
