#!/usr/bin/env python3
"""Measures hot reload: from saving a shader to a subscriber holding its module, beside a run of the compiler."""

from __future__ import annotations

import argparse
import base64
import shlex
import shutil
import statistics
import subprocess
import sys
import time
import unittest
from pathlib import Path
from typing import NamedTuple

sys.path.insert(1, str(Path(__file__).resolve().parents[1]))

from support import tools
from support.daemon import ScratchTest
from support.live import Subscriber, Watch, environment, save

DEFAULT_SHADERS = [tools.TESTS / "shaders" / name
                   for name in ("skinning.vert", "pbr-lighting.frag", "path-tracer.comp")]
HLSL_AND_SLANG = tools.TESTS / "bench/lighting.frag.hlsl"

# The programs that `spvopt watch` runs where it has no library, by a shader's last suffix.
PROGRAMS = {".hlsl": "dxc", ".slang": "slangc"}
GLSL_PROGRAM = "glslangValidator"


class Save(NamedTuple):
    total_ms: float
    compiler_ms: float
    optimizer_ms: float
    instructions: int


class BuildFailed(Exception):
    pass


def program_for(name: str) -> str:
    return PROGRAMS.get(Path(name).suffix, GLSL_PROGRAM)


def time_saves(scratch: ScratchTest, copy: Path, count: int, flags: list[str]) -> list[Save]:
    """Each save has other text, so none is answered from the daemon's cache. The first only warms up."""
    text = copy.read_bytes()
    daemon = scratch.start_daemon()
    subscriber = Subscriber(daemon.connect())
    watch = Watch(scratch, scratch.folder, "src", "-o", "out", f"--connect={daemon.address}", *flags)
    saves = []
    for number in range(count + 1):
        start = time.perf_counter()
        if number > 0:
            save(copy, text + b"\n// save %d\n" % number)
        change = subscriber.until()
        module = base64.b64decode(change.get("module", ""))
        total_ms = (time.perf_counter() - start) * 1000
        build = watch.build()
        if not module or build["cached"]:
            raise BuildFailed(f"{copy.name} gave no new module:\n{watch.log()}")
        instructions = build["stats"]["before"]["instructions"]
        saves.append(Save(total_ms, build["compilerMs"], build["optimizerMs"], instructions))
    watch.stop()
    return saves[1:]


def program_arguments(scratch: ScratchTest, name: str, flags: list[str]) -> list[str]:
    """What the watcher would give the program, learnt from a script that takes its place."""
    script = save(scratch.folder / "bin" / name, "#!/bin/sh\nprintf '%s\\n' \"$@\" >arguments\n")
    script.chmod(0o755)
    watch = Watch(scratch, scratch.folder, "src", *flags, PATH=f"{script.parent}:{environment()['PATH']}")
    watch.build()
    watch.stop()
    return [*(scratch.folder / "arguments").read_text().splitlines()[:-1], str(scratch.folder / "spawned.spv")]


def time_program(scratch: ScratchTest, name: str, count: int, flags: list[str]) -> float:
    command = [shutil.which(name, path=environment()["PATH"]) or name, *program_arguments(scratch, name, flags)]
    runs = []
    for _ in range(count):
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        runs.append((time.perf_counter() - start) * 1000)
    return statistics.median(runs)


def measure(shader: Path, name: str, count: int, flags: list[str]) -> tuple[list[Save], float]:
    """The saves of a copy that has this name, and the milliseconds that its compiler's program takes."""
    scratch = ScratchTest()
    scratch.setUp()
    try:
        copy = save(scratch.folder / "src" / name, shader.read_bytes())
        flags = [f"-I{shader.resolve().parent}", *flags]
        return time_saves(scratch, copy, count, flags), time_program(scratch, program_for(name), count, flags)
    finally:
        scratch.doCleanups()


def default_shaders() -> list[tuple[Path, str]]:
    others = [HLSL_AND_SLANG.with_suffix(suffix).name for suffix, program in PROGRAMS.items() if shutil.which(program)]
    return [(shader, shader.name) for shader in DEFAULT_SHADERS] + [(HLSL_AND_SLANG, name) for name in others]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shaders", nargs="*", type=Path, metavar="SHADER",
                        help="sources (default: three of tests/shaders, and one for dxc and slangc if on the PATH)")
    parser.add_argument("--saves", type=int, default=20, help="for each shader (default 20)")
    parser.add_argument("--flags", default="", help="for spvopt watch, as in --flags=-Og")
    arguments = parser.parse_args()
    if arguments.saves < 1:
        parser.error("--saves must be positive")
    print(f"Milliseconds, the median of {arguments.saves} saves, with glslang "
          f"{'.'.join(map(str, tools.version('glslang')))}. The daemon's share is its round trip,\n"
          "which holds the optimizer. The program's is one run of the compiler alone, as a process of its own.")
    print(f"{'':<24}{'instructions':>13}{'total':>9}{'worst':>8}{'compiler':>10}{'daemon':>8}{'program':>9}"
          f"{'total/program':>15}")
    for shader, name in [(shader, shader.name) for shader in arguments.shaders] or default_shaders():
        saves, program = measure(shader, name, arguments.saves, shlex.split(arguments.flags))
        total, compiler, optimizer, _ = (statistics.median(column) for column in zip(*saves))
        print(f"{name:<24}{saves[0].instructions:>13}{total:>9.1f}{max(each.total_ms for each in saves):>8.1f}"
              f"{compiler:>10.1f}{optimizer:>8.1f}{program:>9.1f}{total / program:>15.3f}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except (BuildFailed, FileNotFoundError, subprocess.CalledProcessError, unittest.SkipTest) as error:
        sys.exit(f"bench: {error}")
