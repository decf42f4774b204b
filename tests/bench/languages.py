"""What users get from each optimizer, by source language: its time, the driver's, registers, size and true values."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from costs import Figure, Optimizer, RunFailed, ratio
from debugger import Shown, judge
from driver import Compiled, Driver
from modules import SHORT_RUN_REPEATS, WORST_SHOWN, Pair, measure_pair
from support import spirv, spvopt

# By SPIR-V's SourceLanguage.
LANGUAGES = {1: "GLSL", 2: "GLSL", 5: "HLSL", 11: "Slang"}
COLUMNS = ("GLSL", "HLSL", "Slang", "Other")
# DXC runs these after the presets. spvopt's --legalize-hlsl has them.
DXC_PASSES = ("--spread-volatile-semantics", "--trim-capabilities")

MOST_WITH_MORE_REGISTERS = 1 / 200
MOST_DRIVER_TIME = 0.95
SLOW_FACTOR, SLOW_MARGIN_MILLISECONDS = 1.5, 20


@dataclass
class Outcome:
    """One module. Each pair has spvopt's figure first."""

    as_given: Pair
    sizes: tuple[int, int]
    compiled: tuple[Compiled, Compiled] | None
    shown: tuple[Shown, Shown] | None


@dataclass
class Column:
    outcomes: list[Outcome]
    seconds: float  # spvopt's, for all the modules in one run

    @property
    def compiled(self) -> list[tuple[Compiled, Compiled]]:
        return [each.compiled for each in self.outcomes if each.compiled]

    @property
    def shown(self) -> list[tuple[Shown, Shown]]:
        return [each.shown for each in self.outcomes if each.shown]


def language_of(path: Path) -> str:
    try:
        module = spirv.Module(path.read_bytes())
    except ValueError:
        return "Other"
    named = [*(module.constant(unit.operands[3]) for unit in module.all("DebugCompilationUnit")),
             *(source.operands[0] for source in module.all("OpSource"))]
    return next((LANGUAGES[number] for number in named if number in LANGUAGES), "Other")


def legalizing(optimizer: Optimizer, *last_flags: str) -> Optimizer:
    return replace(optimizer, command=[optimizer.command[0], "--legalize-hlsl", *optimizer.command[1:], *last_flags])


def measure_module(module: Path, ours: Optimizer, peer: Optimizer, driver: Driver) -> Outcome | None:
    as_given = measure_pair(module, ours, peer)
    if not as_given:
        return None
    shown = judge(module, ours.output, peer.output)
    # spirv-opt makes better code if the debug info goes first.
    stripped = ours.scratch / "shipped" / module.name
    stripped.parent.mkdir(exist_ok=True)
    stripped.write_bytes(spvopt.strip(module.read_bytes()))
    shipped = measure_pair(stripped, ours, peer)
    if not shipped:
        return None
    return Outcome(as_given, (shipped.ours.size, shipped.theirs.size),
                   driver.compare(ours.output, peer.output, at_least=ours.repeat), shown)


def measure_column(modules: list[Path], ours: Optimizer, peer: Optimizer, driver: Driver) -> Column | None:
    outcomes = []
    for module in modules:
        try:
            outcome = measure_module(module, ours, peer, driver)
        except RunFailed as failure:
            raise RunFailed(f"{module}: {failure}") from None
        if outcome:
            outcomes.append(outcome)
    taken = [each.as_given.module for each in outcomes]
    return Column(outcomes, ours.optimize_together(taken, at_least=SHORT_RUN_REPEATS).seconds) if taken else None


def both(form: str, pairs: Sequence[tuple[float, float]], combine: Callable[[list[float]], float] = sum) -> str:
    return " / ".join(form.format(combine(list(side))) for side in zip(*pairs)) or "none"


def driver_share(compiled: list[tuple[Compiled, Compiled]]) -> float:
    return statistics.geometric_mean(ratio(ours.milliseconds, theirs.milliseconds) for ours, theirs in compiled)


def cells(column: Column) -> dict[str, str]:
    compiled, shown = column.compiled, column.shown
    return {
        "Modules (compiled by the driver, judged)": f"{len(column.outcomes)} ({len(compiled)}, {len(shown)})",
        "Optimizer's CPU seconds, with debug info":
            both("{:.2f}", [(column.seconds, sum(each.as_given.theirs.seconds for each in column.outcomes))]),
        "Driver's CPU seconds": both("{:.2f}", [(a.milliseconds / 1000, b.milliseconds / 1000) for a, b in compiled]),
        "Driver's time as a ratio, geometric mean": f"{driver_share(compiled):.2f}" if compiled else "none",
        "Modules that need more registers than the other's":
            both("{}", [(a.registers > b.registers, b.registers > a.registers) for a, b in compiled]),
        "Stripped size, KB":
            both("{:,.0f}", [(each.sizes[0] / 1000, each.sizes[1] / 1000) for each in column.outcomes]),
        "Modules that show a wrong value": both("{}", [(a.is_wrong, b.is_wrong) for a, b in shown]),
        "Values missing": both("{:.1f}%", [(a.missing, b.missing) for a, b in shown], statistics.mean),
        "Lines kept": both("{:.1f}%", [(a.lines_kept, b.lines_kept) for a, b in shown], statistics.mean),
    }


def print_table(columns: dict[str, Column]) -> None:
    texts = [cells(column) for column in columns.values()]
    print(f"\n| spvopt / spirv-opt | {' | '.join(columns)} |\n|{' --- |' * (1 + len(columns))}")
    for row in texts[0]:
        print(f"| {row} | {' | '.join(each[row] for each in texts)} |")
    print(flush=True)


def print_worst(outcomes: list[Outcome]) -> None:
    compiled = [(*each.compiled, each.as_given.module.name) for each in outcomes if each.compiled]
    print("Where spvopt's output costs the driver the most extra milliseconds (spvopt, spirv-opt)")
    for ours, theirs, name in sorted(compiled, key=lambda row: row[1].milliseconds - row[0].milliseconds)[:WORST_SHOWN]:
        print(f"{ours.milliseconds:12,.1f}{theirs.milliseconds:12,.1f}  {name}")
    for ours, theirs, name in compiled:
        if ours.registers > theirs.registers:
            print(f"{name} needs {ours.registers} registers, against {theirs.registers}")
    print(flush=True)


def driver_figures(compiled: list[tuple[Compiled, Compiled]]) -> list[Figure]:
    more = sum(ours.registers > theirs.registers for ours, theirs in compiled)
    slow = sum(ours.milliseconds > SLOW_FACTOR * theirs.milliseconds + SLOW_MARGIN_MILLISECONDS
               for ours, theirs in compiled)
    share = driver_share(compiled)
    return [
        Figure("Modules that need more registers", f"{more} of {len(compiled)}",
               f"1 in {1 / MOST_WITH_MORE_REGISTERS:.0f}", more <= MOST_WITH_MORE_REGISTERS * len(compiled)),
        Figure(f"Modules that take the driver over {SLOW_FACTOR} times as long plus {SLOW_MARGIN_MILLISECONDS} ms",
               str(slow), "0", not slow),
        Figure("The driver's time, geometric mean", f"{share:.2f} as long", f"{MOST_DRIVER_TIME} as long",
               share <= MOST_DRIVER_TIME),
    ]


def measure(modules: list[Path], ours: Optimizer, peer: Optimizer) -> list[Figure]:
    languages = {module: language_of(module) for module in modules}
    columns = {}
    with closing(Driver(ours.scratch)) as driver:
        for language in COLUMNS:
            optimizers = (legalizing(ours), legalizing(peer, *DXC_PASSES)) if language == "HLSL" else (ours, peer)
            if column := measure_column([each for each in modules if languages[each] == language], *optimizers, driver):
                columns[language] = column
    if not columns:
        raise RunFailed("no module was optimized by both tools")
    print_table(columns)
    print_worst([each for column in columns.values() for each in column.outcomes])
    compiled = [each for column in columns.values() for each in column.compiled]
    return driver_figures(compiled) if compiled else []
