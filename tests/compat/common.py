"""What the tests of libspvopt-compat share. Bytes that equal the command's show that spvopt did the work."""

from __future__ import annotations

import unittest
from pathlib import Path

from cli.command import CommandTest
from support import tools

SHADERS = tools.TESTS / "compat/shaders"


class CompatTest(CommandTest):
    def compiled(self, name: str, *flags: str) -> bytes:
        """The shader as its front end makes it, before any optimizer."""
        if name.endswith(".spvasm"):
            return tools.run(tools.tool("spirv-as"), "--target-env", "vulkan1.2", SHADERS / name, "-o", "-").stdout
        hlsl = ["-D", "-e", "main"] if name.endswith(".hlsl") else []
        tools.run(tools.tool("glslang"), "--target-env", "vulkan1.2", "-Od", *hlsl, *flags, name,
                  "-o", self.folder / "plain.spv", cwd=SHADERS)
        return bytes(self.read("plain.spv"))

    def reference(self, module: bytes, *flags: str) -> bytes:
        return bytes(self.spvopt(*flags, "-", "-o", "-", stdin=module).stdout)

    def assert_valid(self, module: bytes) -> None:
        self.assertIsNone(tools.validation_error(module, "vulkan1.2"))


def skip_if_sanitized() -> None:
    if "SPVOPT_SANITIZE:BOOL=ON" in (tools.BUILD_DIR / "CMakeCache.txt").read_text():
        raise unittest.SkipTest("a sanitized library cannot be put into other programs")


def conda_file(path: str) -> Path:
    """Debian's compilers have SPIRV-Tools linked into them, and its headers have no C functions for the optimizer."""
    found = tools.ROOT / ".tools" / path
    if not found.exists():
        raise unittest.SkipTest(f"conda-forge's {found.name} is not installed")
    return found
