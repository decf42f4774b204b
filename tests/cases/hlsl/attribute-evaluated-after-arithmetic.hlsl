// dxc: -T ps_6_6 -Zi
// Right result: an error on the line of the evaluation.
float2 centre(float2 value) { return EvaluateAttributeCentroid(value); }

float2 main(float2 uv : TEXCOORD) : SV_Target { return centre(uv * 2); }
