"""A shader source file whose comments say how to build and test it. docs/internals/testing.md has the directives."""

from __future__ import annotations

import itertools
import re
import shlex
import tempfile
import unittest
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from support import cache, preludes, tools

SUFFIXES = {".spvasm", ".vert", ".tesc", ".tese", ".geom", ".frag", ".comp", ".task", ".mesh", ".rgen", ".rint",
            ".rahit", ".rchit", ".rmiss", ".rcall"}
DIRECTIVE = re.compile(r"\s*(?://|;)\s*(build|needs|prelude|invalid|unlegalized|run|status|execute|SHOWN"
                       r"|(?:CHECK|STDERR)\b[^:]*):(.*)")
COMMENT = re.compile(r"\s*(//|;)")
DEBUG_FLAGS = {"-g", "-gV", "-gVS"}


class Shader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = path.read_text()
        matches = map(DIRECTIVE.fullmatch, self.text.splitlines())
        self.directives = [(match[1], match[2].strip()) for match in matches if match]

    def values(self, directive: str) -> list[str]:
        return [value for name, value in self.directives if name == directive]

    @property
    def build_command(self) -> list[str]:
        lines = self.values("build")
        if len(lines) != 1:
            raise AssertionError(f"{self.path} needs exactly one 'build:' line")
        return shlex.split(lines[0])

    @property
    def target_env(self) -> str | None:
        command = self.build_command
        return command[command.index("--target-env") + 1] if "--target-env" in command else None

    @property
    def is_rejected(self) -> bool:
        """Whether the file is bad input, which every one of its runs expects to fail."""
        return 0 < len(self.values("run")) == len(self.values("status"))

    @property
    def suits_any_pipeline(self) -> bool:
        """Whether checks may run other flags on it than its own `run:` lines."""
        cannot_be_legal = (("run", "--legalize-hlsl"), ("status", "1")) in itertools.pairwise(self.directives)
        return not self.is_rejected and not self.values("unlegalized") and not cannot_be_legal

    def build(self, debug_info: bool | None = None) -> bytes:
        """The module that the header describes. For GLSL, `debug_info` overrides the header's choice."""
        for need in self.values("needs"):
            tools.require(*need.split())
        name, *flags = self.build_command
        if name == "glslang" and debug_info is not None:
            flags = [flag for flag in flags if flag not in DEBUG_FLAGS] + (["-gVS"] if debug_info else [])
        return compile_source(name, tools.identity(name), flags, self.path.name, self._source())

    def variants(self) -> dict[str, bytes]:
        """GLSL with and without debug info, or assembly as it is."""
        if self.build_command[0] != "glslang":
            return {"as written": self.build()}
        return {"with debug info": self.build(True), "without debug info": self.build(False)}

    def _source(self) -> str:
        """The text with its comment lines blanked: -gVS embeds the source, where a CHECK line would match itself."""
        text = "".join("\n" if COMMENT.match(line) else line for line in self.text.splitlines(keepends=True))
        names = " ".join(self.values("prelude")).split()
        return preludes.merge(names, text) if names else text


@cache.remembered(lambda: None)
def compile_source(tool: str, tool_identity: str, flags: list[str], file_name: str, text: str) -> bytes:
    """`tool_identity` is there to be part of the cache's key."""
    with tempfile.TemporaryDirectory(prefix="spvopt-") as name_of_folder:
        folder = Path(name_of_folder)
        (folder / file_name).write_text(text)
        tools.run(tools.tool(tool), *flags, file_name, "-o", "out.spv", cwd=folder)
        return (folder / "out.spv").read_bytes()


def compile_text(file_name: str, text: str, *flags: str) -> bytes:
    """GLSL or assembly for Vulkan 1.2, by the suffix of `file_name`."""
    name, *usual = ("spirv-as",) if file_name.endswith(".spvasm") else ("glslang", "-V")
    return compile_source(name, tools.identity(name), [*usual, "--target-env", "vulkan1.2", *flags], file_name, text)


def find(*folders: str) -> list[Shader]:
    """The shaders under some folders of tests/. By default, every test shader."""
    paths = (path for folder in folders or ("cases", "passes", "shaders") for path in (tools.TESTS / folder).rglob("*"))
    return [Shader(path) for path in sorted(paths) if path.suffix in SUFFIXES]


Case = TypeVar("Case", bound=unittest.TestCase)


def add_tests(case: type[Case], shaders: Iterable[Shader], check: Callable[[Case, Shader], None]) -> None:
    """Gives `case` one test for each shader, named after its path."""
    def test_of(shader: Shader) -> Callable[[Case], None]:
        return lambda self: check(self, shader)

    for shader in shaders:
        setattr(case, f"test {shader.path.relative_to(tools.TESTS)}", test_of(shader))
