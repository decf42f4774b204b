// glslang leaves variables of an empty struct out of the interface, but copies to them.
struct Nothing
{
};

[maxvertexcount(1)]
void main(point Nothing vertices[1], inout PointStream<Nothing> stream)
{
    stream.Append(vertices[0]);
}
