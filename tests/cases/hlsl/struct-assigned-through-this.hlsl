// dxc: -T cs_6_0 -fspv-target-env=vulkan1.0
// Right result: `this` has no layout and holds a bool where the buffer has an integer, so each member is converted.
struct Range { float ends[2]; };
struct Cell {
    Range range;
    bool is_lit;
    Range widen(float by) { Range old = range; Range wider = {old.ends[0] - by, old.ends[1] + by}; range = wider; return old; }
    void toggle() { is_lit = !is_lit; }
};
RWStructuredBuffer<Cell> cells;

[numthreads(1, 1, 1)]
void main()
{
    cells[1].range = cells[0].widen(2);
    cells[0].toggle();
}
