struct Row {
    uint cells[8];
    uint cell(uint column) { return cells[column]; }
};
StructuredBuffer<Row> tables[];
RWStructuredBuffer<uint> data;

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex)
{
    data[lane] = tables[NonUniformResourceIndex(lane)][0].cell(lane);
}
