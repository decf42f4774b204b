// build: glslang -V --target-env vulkan1.3
// needs: glslang 15.1
// unjudged: OpTypeCooperativeMatrixKHR
// Right result: no warning. The load fills the matrix.
// run: -O
// STDERR-NOT: .
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_NV_cooperative_matrix2 : require
layout(local_size_x=32) in;
layout(binding=0) buffer B { float v[]; };
void main() {
    tensorLayoutNV<2> t = setTensorLayoutDimensionNV(createTensorLayoutNV(2), 16, 16);
    coopmat<float, gl_ScopeWorkgroup, 16, 16, gl_MatrixUseAccumulator> m;
    coopMatLoadTensorNV(m, v, 0, t);
    coopMatStoreTensorNV(m, v, 256, t);
}
