"""What canonicalize-ids promises about the ids themselves, which a disassembly of one module cannot show."""

import lzma
import tempfile
import unittest
from pathlib import Path

from support import shader, spirv, spvopt, tools, twin_format

CANONICALIZE = "--passes=canonicalize-ids"
VARIANT = """#version 460
#extension GL_EXT_debug_printf : require
layout(std430, binding = 0) buffer Data {{ float values[]; }};
void main()
{{
    float x = values[0];
    {opening}
    {body}
    values[0] = x;
}}
"""
FUNCTIONS = ("sin", "cos", "exp", "sqrt", "fract", "abs", "log")
BODY = "".join(f"x += {FUNCTIONS[i * i % 7]}(values[{i}] * {i}.5);" for i in range(1, 100))


def variant(opening: str, *flags: str) -> bytes:
    text = VARIANT.format(opening=opening, body=BODY)
    return shader.compile_source("glslang", tools.identity("glslang"), ["-V", *flags], "variant.comp", text)


class CanonicalIds(unittest.TestCase):
    def test_a_variant_costs_little_beside_its_sibling(self) -> None:
        def cost_of_second(*flags: str) -> int:
            first, second = (spvopt.optimize(variant(opening), "-O", *flags, "--debug-info=strip")
                             for opening in ("", "x = max(x, 7.25) / x;"))
            return len(lzma.compress(first + second)) - len(lzma.compress(first))

        self.assertLess(cost_of_second(CANONICALIZE) * 4, cost_of_second())

    def test_stripping_keeps_them_and_a_pass_does_not(self) -> None:
        module = variant("", "-gVS")
        canonical = spvopt.optimize(module, CANONICALIZE)
        self.assertEqual(spvopt.strip(canonical), spvopt.optimize(spvopt.strip(module), CANONICALIZE))
        self.assertEqual(spvopt.optimize(canonical, "-O", "--debug-info=strip"),
                         spvopt.optimize(module, "-O", "--debug-info=strip"))

    def test_a_twin_gives_the_shipped_module(self) -> None:
        """The print has a string of real code, which must not be taken for the start of debug info."""
        module = variant('debugPrintfEXT("x is %f", x);', "-gVS")
        with tempfile.TemporaryDirectory(prefix="spvopt-") as name_of_folder:
            folder = Path(name_of_folder)
            tools.run(tools.built("spvopt"), CANONICALIZE, "--debug-info=split", "-", "-o", "out.spv", stdin=module,
                      cwd=folder)
            tools.run(tools.built("spvopt"), CANONICALIZE, "--debug-info=split", "--symbols=symbols", "-", "-o",
                      "stored.spv", stdin=module, cwd=folder)
            shipped, twin = (folder / "out.spv").read_bytes(), (folder / "out.dbg.spv").read_bytes()
            last_sum = spirv.Module(shipped).all("OpFAdd")[-1].result
            found = tools.run(tools.built("spvopt"), "symbolize", "out.spv", "--symbols=symbols", f"%{last_sum}",
                              cwd=folder)
        self.assertEqual(twin_format.shipped(twin, keep_names=False), shipped)
        self.assertIn(b"variant.comp:8", found.stdout)
