"""Finds and runs the project's programs and the outside tools.

`./dev` puts conda-forge's tools under .tools/, and those win over the ones on PATH. A missing outside tool skips the
test that needs it. A missing program of the project's own is a failure.
"""

from __future__ import annotations

import functools
import os
import re
import shutil
import subprocess
import unittest
from collections.abc import Mapping
from pathlib import Path

from support import cache

ROOT = Path(__file__).resolve().parents[2]
TESTS = ROOT / "tests"
BUILD_DIR = Path(os.environ.get("SPVOPT_BUILD_DIR", ROOT / "build")).resolve()
COMPILERS_PREFIX = ROOT / ".tools" / "compilers"
VULKAN_PREFIX = ROOT / ".tools" / "vulkan"
LAYERS_PREFIX = ROOT / ".tools" / "layers"

# Where ./dev unpacks HAProxy and Redis, if the system lacks them.
os.environ["PATH"] = os.pathsep.join([os.environ.get("PATH", os.defpath), str(ROOT / ".tools" / "servers" / "bin")])

# With a daemon named here, the command would test and time that daemon's build and cache in place of its own.
os.environ.pop("SPVOPT_SERVER", None)

# Only turns a hang into a failure. No test depends on how long anything takes.
HANG_SECONDS = 300


def built(name: str) -> Path:
    """A program that the project builds."""
    path = BUILD_DIR / name
    if not path.is_file():
        raise FileNotFoundError(f"{path} is not built; run ./dev build --all, or set SPVOPT_BUILD_DIR")
    return path


def tool(name: str) -> Path:
    """An outside program, such as spirv-val or glslang."""
    search_path = os.pathsep.join([str(COMPILERS_PREFIX / "bin"), os.environ.get("PATH", os.defpath)])
    # Debian 12 has glslang under its older name only, which newer versions keep as a link.
    found = shutil.which("glslangValidator" if name == "glslang" else name, path=search_path)
    if found is None:
        raise unittest.SkipTest(f"{name} is not installed")
    return Path(found)


def run(*command: str | Path, stdin: bytes = b"", check: bool = True, cwd: Path | None = None,
        env: Mapping[str, str] | None = None) -> subprocess.CompletedProcess[bytes]:
    """Runs a command and captures its output. With `check`, a failure is an AssertionError that shows the output."""
    result = subprocess.run(command, input=stdin, capture_output=True, cwd=cwd, env={**os.environ, **(env or {})},
                            timeout=HANG_SECONDS)
    if check and result.returncode != 0:
        output = (result.stderr or result.stdout).decode(errors="replace")
        raise AssertionError(f"{' '.join(map(str, command))} ended with status {result.returncode}:\n{output}")
    return result


def parse_version(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.split("."))


@functools.cache
def identity(name: str) -> str:
    """All that an outside program says about its version."""
    result = run(tool(name), "--version")
    return (result.stdout + result.stderr).decode()


def version(name: str) -> tuple[int, ...]:
    """The version of glslang, such as (16, 6, 0), or of a SPIRV-Tools program, such as (2026, 4)."""
    match = re.search(r"\d+(\.\d+)+", identity(name))
    if match is None:
        raise AssertionError(f"{name} --version printed no version")
    return parse_version(match[0])


def require(name: str, minimum: str) -> None:
    """Skips the test if a tool is older than `minimum`."""
    if version(name) < parse_version(minimum):
        raise unittest.SkipTest(f"needs {name} {minimum}, found {'.'.join(map(str, version(name)))}")


def core_grammar() -> Path:
    """The newest JSON grammar of SPIR-V that is installed."""
    for prefix in (VULKAN_PREFIX, Path("/usr/local"), Path("/usr")):
        path = prefix / "include/spirv/unified1/spirv.core.grammar.json"
        if path.is_file():
            return path
    raise FileNotFoundError("SPIRV-Headers is not installed; run ./dev setup")


def grammar_identity() -> list[str]:
    return cache.contents(core_grammar().parent.glob("*.grammar.json"))


def disassemble(module: bytes) -> str:
    return run(tool("spirv-dis"), "--no-color", "--no-indent", "--no-header", "-", stdin=module).stdout.decode()


@functools.lru_cache(maxsize=64)
def validation_error(module: bytes, target_env: str | None = None) -> str | None:
    """Why spirv-val rejects a module, or None if it accepts it."""
    flags = ["--target-env", target_env] if target_env else []
    result = run(tool("spirv-val"), *flags, "-", stdin=module, check=False)
    return None if result.returncode == 0 else f"spirv-val: {(result.stderr + result.stdout).decode(errors='replace')}"
