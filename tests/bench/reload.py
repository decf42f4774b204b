#!/usr/bin/env python3
"""Measures hot reload: from saving a shader to a subscriber holding its module, with the compiler's share apart."""

from __future__ import annotations

import argparse
import base64
import shlex
import shutil
import statistics
import sys
import time
import unittest
from pathlib import Path
from typing import NamedTuple

sys.path.insert(1, str(Path(__file__).resolve().parents[1]))

from support import tools
from support.daemon import ScratchTest
from support.live import Subscriber, Watch, save

DEFAULT_SHADERS = [tools.TESTS / "shaders" / name
                   for name in ("skinning.vert", "pbr-lighting.frag", "path-tracer.comp")]


class Save(NamedTuple):
    total_ms: float
    compiler_ms: float
    optimizer_ms: float
    instructions: int

    def ours_ms(self) -> float:
        return self.total_ms - self.compiler_ms


class BuildFailed(Exception):
    pass


def time_saves(scratch: ScratchTest, shader: Path, count: int, flags: list[str]) -> list[Save]:
    """Each save has other text, so none is answered from the daemon's cache. The first only warms up."""
    (scratch.folder / "src").mkdir()
    copy = Path(shutil.copy(shader, scratch.folder / "src"))
    daemon = scratch.start_daemon()
    subscriber = Subscriber(daemon.connect())
    watch = Watch(scratch, scratch.folder, "src", "-o", "out", f"-I{shader.resolve().parent}",
                  f"--connect={daemon.address}", *flags)
    saves = []
    for number in range(count + 1):
        start = time.perf_counter()
        if number > 0:
            save(copy, shader.read_bytes() + b"\n// save %d\n" % number)
        change = subscriber.until()
        module = base64.b64decode(change.get("module", ""))
        total_ms = (time.perf_counter() - start) * 1000
        build = watch.build()
        if not module or build["cached"]:
            raise BuildFailed(f"{shader} gave no new module:\n{watch.log()}")
        instructions = build["stats"]["before"]["instructions"]
        saves.append(Save(total_ms, build["compilerMs"], build["optimizerMs"], instructions))
    return saves[1:]


def measure(shader: Path, count: int, flags: list[str]) -> list[Save]:
    scratch = ScratchTest()
    scratch.setUp()
    try:
        return time_saves(scratch, shader, count, flags)
    finally:
        scratch.doCleanups()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shaders", nargs="*", type=Path, metavar="SHADER", default=DEFAULT_SHADERS,
                        help="sources (default: three of tests/shaders)")
    parser.add_argument("--saves", type=int, default=20, help="for each shader (default 20)")
    parser.add_argument("--flags", default="", help="for spvopt watch, as in --flags=-Og")
    arguments = parser.parse_args()
    if arguments.saves < 1:
        parser.error("--saves must be positive")
    print(f"Milliseconds, the median of {arguments.saves} saves, with glslang "
          f"{'.'.join(map(str, tools.version('glslang')))}. Ours is all but the compiler's run,\n"
          "and includes the daemon's round trip, which holds the optimizer.")
    print(f"{'':<24}{'instructions':>13}{'total':>9}{'compiler':>10}{'ours':>8}{'daemon':>8}{'worst of ours':>15}")
    for shader in arguments.shaders:
        saves = measure(shader, arguments.saves, shlex.split(arguments.flags))
        total, compiler, optimizer, _ = (statistics.median(column) for column in zip(*saves))
        ours = [each.ours_ms() for each in saves]
        print(f"{shader.name:<24}{saves[0].instructions:>13}{total:>9.1f}{compiler:>10.1f}"
              f"{statistics.median(ours):>8.1f}{optimizer:>8.1f}{max(ours):>15.1f}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except (BuildFailed, FileNotFoundError, unittest.SkipTest) as error:
        sys.exit(f"bench: {error}")
