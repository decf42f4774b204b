// The front end interpolates a copy of the input, and leaves it to the optimizer to find the input.
float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    return EvaluateAttributeAtSample(uv, 1).xyxy;
}
