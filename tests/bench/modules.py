"""Measures both optimizers on a set of modules."""

from __future__ import annotations

import statistics
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from costs import Figure, Optimizer, Result, RunFailed, ratio, speed_up
from support import spirv, tools

WORST_SHOWN = 5
MOST_MEMORY_SHARE = 0.04
LEAST_GAIN_OF_TWO = 1.8
# What takes milliseconds is measured again, for both tools, since one run of it is mostly noise.
SHORT_RUN_REPEATS = 5
# On a shared host one turn's gain lies anywhere from 1.4 to 2.4, so the median of a few cannot settle the target.
THREAD_TURNS = 25


@dataclass
class Pair:
    module: Path
    ours: Result
    theirs: Result
    peer_flags: list[str]


def measure_pair(module: Path, spvopt: Optimizer, peer: Optimizer) -> Pair | None:
    """None if spirv-opt refuses the module, or both find it invalid. RunFailed if spvopt alone refuses it."""
    # It refuses some of glslang's debug info. Sparing it the validation only flatters it.
    attempts: list[list[str]] = [[], ["--skip-validation"]]
    for flags in attempts:
        try:
            theirs = peer.optimize(module, *flags)
        except RunFailed as failure:
            refusal = failure
            continue
        try:
            return Pair(module, spvopt.optimize(module), theirs, flags)
        except RunFailed:
            if not flags:
                raise
    print(f"left out {module.name}: {refusal}")
    return None


def measure_pairs(modules: list[Path], spvopt: Optimizer, peer: Optimizer) -> list[Pair]:
    pairs = [pair for module in modules if (pair := measure_pair(module, spvopt, peer))]
    if not pairs:
        raise RunFailed("no module was optimized by both tools")
    return pairs


def without_debug_info(modules: list[Path], scratch: Path) -> list[Path]:
    folder = scratch / "stripped"
    stripped = [folder / str(index) / module.name for index, module in enumerate(modules)]
    for module, output in zip(modules, stripped):
        tools.run(tools.built("spvopt"), "--debug-info=strip", "--keep-names", module, "-o", f"{output.parent}/")
    return stripped


def print_row(label: str, ours: float, theirs: float, digits: int) -> None:
    print(f"{label:34}{ours:14,.{digits}f}{theirs:14,.{digits}f}{ratio(ours, theirs):20.3f}")


def print_worst(title: str, pairs: list[Pair], measure: Callable[[Result], float]) -> None:
    print(f"\nWhere spvopt's share of {title} is highest (spvopt, spirv-opt, share)")
    rows = [(measure(pair.ours), measure(pair.theirs), pair.module) for pair in pairs]
    for ours, theirs, path in sorted(rows, key=lambda row: -ratio(row[0], row[1]))[:WORST_SHOWN]:
        print(f"{ours:12,.6g}{theirs:12,.6g}{ratio(ours, theirs):9.3f}  {path.name}")


def print_totals(title: str, pairs: list[Pair], offered: int) -> None:
    ours, peers = [pair.ours for pair in pairs], [pair.theirs for pair in pairs]
    inputs = [pair.module.read_bytes() for pair in pairs]
    print(f"{len(pairs)} of {offered} modules, {title}: {sum(map(len, inputs)):,} bytes, "
          f"{sum(spirv.Module(each).real_instruction_count() for each in inputs):,} real instructions; "
          f"spirv-opt skipped validation on {sum(bool(pair.peer_flags) for pair in pairs)}\n")
    print(f"{'':34}{'spvopt':>14}{'spirv-opt':>14}{'spvopt as a share':>20}")
    print_row("CPU seconds, a process a module", sum(each.seconds for each in ours),
              sum(each.seconds for each in peers), 3)
    print_row("Highest peak memory, MB", max(each.megabytes for each in ours), max(each.megabytes for each in peers), 1)
    print_row("Real instructions", sum(each.instructions for each in ours), sum(each.instructions for each in peers), 0)
    print_row("Bytes", sum(each.size for each in ours), sum(each.size for each in peers), 0)
    longer = sum(pair.ours.instructions > 1.1 * pair.theirs.instructions for pair in pairs)
    print(f"Modules with over 10% more instructions than spirv-opt leaves: {longer}")
    print_worst("CPU milliseconds", pairs, lambda result: round(result.seconds * 1000, 1))
    print_worst("peak MB", pairs, lambda result: round(result.megabytes, 1))
    print_worst("real instructions", pairs, lambda result: result.instructions)
    print(flush=True)


def whole_set(measure: str, pairs: list[Pair], spvopt: Optimizer, target: int) -> Figure:
    together = spvopt.optimize_together([pair.module for pair in pairs], at_least=SHORT_RUN_REPEATS)
    return speed_up(measure, together.seconds, sum(pair.theirs.seconds for pair in pairs), target)


def alone(pair: Pair, spvopt: Optimizer, peer: Optimizer) -> tuple[Result, Result]:
    return (spvopt.optimize(pair.module, at_least=SHORT_RUN_REPEATS),
            peer.optimize(pair.module, *pair.peer_flags, at_least=SHORT_RUN_REPEATS))


def large_shader(pair: Pair, spvopt: Optimizer, peer: Optimizer) -> list[Figure]:
    ours, theirs = alone(pair, spvopt, peer)
    share = ratio(ours.megabytes, theirs.megabytes)
    return [speed_up(f"The large shader, whole process ({pair.module.name})", ours.seconds, theirs.seconds, target=50),
            Figure("Its peak memory", f"{share:.2f} as much: {ours.megabytes:.1f} MB against {theirs.megabytes:.1f}",
                   f"{MOST_MEMORY_SHARE} as much", share <= MOST_MEMORY_SHARE)]


def small_shader(pair: Pair, spvopt: Optimizer, peer: Optimizer) -> Figure:
    ours, theirs = alone(pair, spvopt, peer)
    return speed_up(f"A small shader, whole process ({pair.module.name})", ours.seconds, theirs.seconds, target=3)


def two_threads(modules: list[Path], spvopt: Optimizer) -> Figure:
    """The two take turns, so that a disturbance slows both."""
    def turn() -> float:
        one, two = (spvopt.optimize_together(modules, threads).wall_seconds for threads in (1, 2))
        return one / two

    gain = statistics.median(turn() for _ in range(THREAD_TURNS))
    return Figure("`-j 2` against `-j 1`, wall time", f"{gain:.2f} times as fast", f"{LEAST_GAIN_OF_TWO} times",
                  gain >= LEAST_GAIN_OF_TWO)


def measure(modules: list[Path], large: str | None, spvopt: Optimizer,
            peer: Optimizer) -> tuple[list[Figure], list[Pair]]:
    """`large` names the module to measure alone; by default it is the one that spirv-opt is slowest on."""
    pairs = measure_pairs(modules, spvopt, peer)
    print_totals("as given", pairs, len(modules))
    taken = [pair.module for pair in pairs]
    stripped = measure_pairs(without_debug_info(taken, spvopt.scratch), spvopt, peer)
    print_totals("without debug info", stripped, len(taken))

    named = [pair for pair in pairs if pair.module.name == large] if large else pairs
    if not named:
        raise RunFailed(f"no measured module is named {large}")
    by_size = sorted(pairs, key=lambda pair: pair.module.stat().st_size)
    return [
        whole_set(f"The whole set, {len(pairs)} modules", pairs, spvopt, target=100),
        *large_shader(max(named, key=lambda pair: pair.theirs.seconds), spvopt, peer),
        whole_set("The whole set without debug info", stripped, spvopt, target=60),
        small_shader(by_size[len(by_size) // 10], spvopt, peer),
        two_threads(taken, spvopt),
    ], pairs


def measure_hlsl(modules: list[Path], spvopt: Optimizer, peer: Optimizer) -> Figure:
    """Both optimizers legalize first."""
    pairs = measure_pairs(modules, spvopt, peer)
    print_totals("of HLSL", pairs, len(modules))
    return whole_set(f"HLSL with `--legalize-hlsl`, {len(pairs)} modules", pairs, spvopt, target=50)
