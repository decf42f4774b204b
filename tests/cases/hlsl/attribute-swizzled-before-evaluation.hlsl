// dxc: -T ps_6_6
// Right result: the whole input is interpolated, and then its components are moved.
float2 centre(float2 value) { return EvaluateAttributeCentroid(value); }

float2 main(float4 colour : COLOR, float2 uvs[2] : TEXCOORD) : SV_Target { return centre(colour.wy) + centre(uvs[1]); }
