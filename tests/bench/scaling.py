"""Compares each family of scale.py at two sizes, to expose a cost that is not linear."""

from __future__ import annotations

import subprocess
from dataclasses import dataclass
from pathlib import Path

import scale
from costs import Figure, Optimizer, Result, median, ratio
from support import tools

# Below this, start-up hides how the cost grows.
SHORTEST_RUN = 0.020
MARGIN = 1.2
LARGEST_AUTOMATIC_N = 6400
LARGEST_SWITCH_N = 1638  # ten times this is the most cases that SPIR-V allows
TURNS = 5
MOST_GROWTH = 15


def build_workload(family: str, n: int, scratch: Path) -> Path:
    source = scratch / f"{family}-{n}.comp"
    module = source.with_suffix(".spv")
    if not module.exists():
        source.write_text(scale.shader_text(family, n))
        subprocess.run([tools.tool("glslang"), "--quiet", "-V", "-gVS", "--target-env", "vulkan1.2", source.name,
                        "-o", module], cwd=scratch, check=True)
    return module


@dataclass
class Growth:
    family: str
    n: int
    small: Result
    large: Result

    def columns(self) -> list[tuple[float, float]]:
        """Time, memory and output, at N and at 10 N."""
        small, large = self.small, self.large
        return [(small.seconds * 1000, large.seconds * 1000), (small.megabytes, large.megabytes),
                (small.size / 1000, large.size / 1000)]

    def ratios(self) -> list[float]:
        return [ratio(after, before) for before, after in self.columns()]

    def calls_left(self) -> int:
        return self.small.calls + self.large.calls


def compare_sizes(family: str, n: int, optimizer: Optimizer, turns: int) -> Growth:
    """The sizes take turns, so that a disturbance slows both."""
    modules = [build_workload(family, size, optimizer.scratch) for size in (n, 10 * n)]
    results = [optimizer.optimize(module) for module in modules]
    later = [[optimizer.cost_once(module, "-o", optimizer.scratch / "output.spv") for module in modules]
             for _ in range(turns - 1)]
    for result, *costs in zip(results, *later):
        result.seconds = median([result, *costs]).seconds
    return Growth(family, n, results[0], results[1])


def choose_n(family: str, spvopt: Optimizer) -> int:
    """With a margin, since measuring again until a run is long enough would pick out the slow ones."""
    n = 100
    while n < LARGEST_AUTOMATIC_N:
        trial = spvopt.optimize(build_workload(family, n, spvopt.scratch), at_least=TURNS)
        if trial.seconds >= MARGIN * SHORTEST_RUN:
            break
        n += n // 2
    return min(n, LARGEST_SWITCH_N) if family == "switch" else n


def print_row(growth: Growth, optimizer: Optimizer) -> None:
    columns = "".join(f"{before:10.1f}{after:10.1f}{ratio(after, before):7.1f}" for before, after in growth.columns())
    print(f"{growth.family:15}{Path(optimizer.command[0]).name:10}{growth.n:6}{columns}{growth.calls_left():7}",
          flush=True)


def summarize(growths: list[Growth]) -> Figure:
    time, memory, output = (max(growth.ratios()[column] for growth in growths) for column in range(3))
    flaws = [f"{growth.family} leaves calls" for growth in growths if growth.calls_left()]
    if any(growth.small.seconds < SHORTEST_RUN for growth in growths if growth.family not in scale.FIXED_SIZE):
        flaws.append(f"a run under {SHORTEST_RUN * 1000:.0f} ms does not count")
    return Figure(f"Ten times the input, the worst of {len(growths)} families",
                  "; ".join([f"{time:.1f} times the time, {memory:.1f} the memory, {output:.1f} the output", *flaws]),
                  f"{MOST_GROWTH} times", max(time, memory, output) <= MOST_GROWTH and not flaws)


def measure(families: list[str], fixed_n: int | None, spvopt: Optimizer, peer: Optimizer | None) -> list[Figure]:
    print(f"{'':31}{'CPU ms':>27}{'peak MB':>27}{'output KB':>27}{'calls':>7}")
    print(f"{'family':15}{'tool':10}{'N':>6}" + f"{'N':>10}{'10 N':>10}{'times':>7}" * 3 + f"{'left':>7}")
    growths = []
    for family in families:
        growth = compare_sizes(family, fixed_n or choose_n(family, spvopt), spvopt, TURNS)
        growths.append(growth)
        print_row(growth, spvopt)
        if peer:
            print_row(compare_sizes(family, growth.n, peer, 1), peer)
    print()
    return [summarize(growths)]
