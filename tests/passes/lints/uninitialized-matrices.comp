// A function that is mapped over a matrix reads it only if it uses its element.
// build: glslang -V --target-env vulkan1.3
// needs: glslang 15.1
// unjudged: OpTypeCooperativeMatrixKHR
// run: -O
// STDERR: `doubled` is read.*\[uninitialized-read\]
// STDERR-NOT: \[uninitialized-read\]
// run: -O
// STDERR-NOT: `filled`
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_NV_cooperative_matrix2 : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { float cells[]; };
float by_place(const in uint row, const in uint column, const in float element) { return float(row + column); }
float twice(const in uint row, const in uint column, const in float element) { return element * 2.0; }
void main()
{
    coopmat<float, gl_ScopeWorkgroup, 16, 16, gl_MatrixUseAccumulator> filled, doubled;
    coopMatPerElementNV(filled, filled, by_place);
    coopMatPerElementNV(doubled, doubled, twice);
    coopMatStore(filled + doubled, cells, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
}
