// dxc: -T gs_6_0
// Right result: only Geometry is declared. DXC leaves out Shader here, which each of its default capabilities implies too.
struct Vertex {
    float4 position : SV_Position;
};

[maxvertexcount(1)]
void main(point Vertex vertices[1], inout PointStream<Vertex> stream)
{
    stream.Append(vertices[0]);
}
