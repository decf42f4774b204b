// Nothing makes this legal.
float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    return EvaluateAttributeAtSample(uv * uv, 1).xyxy;
}
