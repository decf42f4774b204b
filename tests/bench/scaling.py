"""Compares each family of scale.py at two sizes, to expose a cost that is not linear."""

from __future__ import annotations

import subprocess
from pathlib import Path

import scale
from costs import Figure, Optimizer, Result, ratio
from support import tools

# Below this, start-up hides how the cost grows.
SHORTEST_RUN = 0.020
LARGEST_AUTOMATIC_N = 6400
REPEATS = 3


def build_workload(family: str, n: int, scratch: Path) -> Path:
    source = scratch / f"{family}-{n}.comp"
    module = source.with_suffix(".spv")
    if not module.exists():
        source.write_text(scale.shader_text(family, n))
        subprocess.run([tools.tool("glslang"), "--quiet", "-V", "-gVS", "--target-env", "vulkan1.2", source.name,
                        "-o", module], cwd=scratch, check=True)
    return module


def choose_n(family: str, spvopt: Optimizer) -> int:
    n = 100
    while n < LARGEST_AUTOMATIC_N:
        if spvopt.optimize(build_workload(family, n, spvopt.scratch), at_least=REPEATS).seconds >= SHORTEST_RUN:
            break
        n += n // 2
    return n


def compare_sizes(family: str, n: int, optimizer: Optimizer, repeats: int) -> list[float]:
    """Prints a row, and returns how time, memory and output grew."""
    def run(size: int) -> Result:
        return optimizer.optimize(build_workload(family, size, optimizer.scratch), at_least=repeats)

    small, large = run(n), run(10 * n)
    columns = [(small.seconds * 1000, large.seconds * 1000), (small.megabytes, large.megabytes),
               (small.size / 1000, large.size / 1000)]
    print(f"{family:10}{Path(optimizer.command[0]).name:10}{n:6}"
          + "".join(f"{before:10.1f}{after:10.1f}{ratio(after, before):7.1f}" for before, after in columns)
          + f"{small.calls + large.calls:7}", flush=True)
    return [ratio(after, before) for before, after in columns]


def measure(families: list[str], fixed_n: int | None, spvopt: Optimizer, peer: Optimizer | None) -> list[Figure]:
    print(f"{'':26}{'CPU ms':>27}{'peak MB':>27}{'output KB':>27}{'calls':>7}")
    print(f"{'family':10}{'tool':10}{'N':>6}" + f"{'N':>10}{'10 N':>10}{'times':>7}" * 3 + f"{'left':>7}")
    growths = []
    for family in families:
        n = fixed_n or choose_n(family, spvopt)
        growths.append(compare_sizes(family, n, spvopt, REPEATS))
        if peer:
            compare_sizes(family, n, peer, 1)
    print()
    time, memory, output = map(max, zip(*growths))
    return [Figure(f"Ten times the input, the worst of {len(families)} families",
                   f"{time:.1f} times the time, {memory:.1f} the memory, {output:.1f} the output")]
