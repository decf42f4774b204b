// dxc: -T cs_6_6
// Right result: `span` is inlined too. Its `this` fits until `area` is inlined, and then turns out to be in the buffer.
struct Range { float low, high; [noinline] float span() { return high - low; } };
struct Tile { Range x, y; [noinline] float area() { return x.span() * y.span(); } };
StructuredBuffer<Tile> tiles;
RWStructuredBuffer<float> areas;

[numthreads(1, 1, 1)]
void main() { areas[0] = tiles[1].area(); }
