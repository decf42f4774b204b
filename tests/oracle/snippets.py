"""Builds the small GLSL programs of the oracle's own tests."""
import tempfile
from pathlib import Path

from support import tools

PRELUDE = """#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_nonuniform_qualifier : require
"""


def compile_glsl(stage, text, *flags):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, f"snippet.{stage}").write_text(PRELUDE + text)
        tools.run(tools.tool("glslang"), "-V", "--target-env", "vulkan1.2", *flags, f"snippet.{stage}", "-o", "out.spv",
                  cwd=Path(folder))
        return Path(folder, "out.spv").read_bytes()
