"""RenderDoc reads only version 100 of NonSemantic.Shader.DebugInfo, so 101 is written only where a type needs it."""

import tempfile
import unittest
from pathlib import Path

from support import shader, spirv, spvopt

SOURCE = """\
// build: glslang -V -gVS --target-env vulkan1.3
// needs: glslang 16.6
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#define Tile coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>
layout(local_size_x = 32) in;
layout(std430, binding = 0) buffer Data { float data[]; };
void put(PARAMETER value) {
    Tile tile = Tile(value);
    coopMatStore(tile, data, 256, 16, gl_CooperativeMatrixLayoutRowMajor);
}
void main() {
    put(PARAMETER(data[0]));
}
"""


def versions(parameter):
    """With all debug info, and with lines alone."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tile.comp")
        path.write_text(SOURCE.replace("PARAMETER", parameter))
        module = shader.Shader(path).build()
    outputs = (spirv.Module(spvopt.optimize(module, "-O", f"--debug-info={kept}")) for kept in ("keep", "lines"))
    return [name.removeprefix(spirv.SHADER_DEBUG_INFO) for output in outputs for name in output.imports.values()
            if name.startswith(spirv.SHADER_DEBUG_INFO)]


class DebugSetVersion(unittest.TestCase):
    def test_lines_drop_the_type_of_a_local_and_so_the_version(self):
        self.assertEqual(versions("float"), ["101", "100"])

    def test_lines_keep_the_type_of_a_function_and_so_the_version(self):
        self.assertEqual(versions("Tile"), ["101", "101"])
