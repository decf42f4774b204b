"""Runs an optimizer, and says what that cost."""

from __future__ import annotations

import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from support import spirv, tools


class RunFailed(Exception):
    pass


@dataclass
class Cost:
    seconds: float  # of CPU, user and system
    megabytes: float
    wall_seconds: float


@dataclass
class Result(Cost):
    instructions: int
    size: int
    calls: int


@dataclass
class Figure:
    """A row of the summary."""

    measure: str
    value: str
    target: str
    is_met: bool


@dataclass
class Optimizer:
    command: list[str | Path]
    repeat: int
    scratch: Path

    @property
    def output(self) -> Path:
        """What optimize() wrote last."""
        return self.scratch / f"{Path(self.command[0]).name}.output"

    def cost_once(self, *arguments: str | Path) -> Cost:
        start = time.perf_counter()
        run = subprocess.run([tools.built("measure"), *self.command, *arguments], capture_output=True)
        wall_seconds = time.perf_counter() - start
        if run.returncode != 0:
            first_line = run.stderr.decode(errors="replace").partition("\n")[0][:120]
            raise RunFailed(f"{Path(self.command[0]).name} ended with status {run.returncode}: {first_line}")
        seconds, kibibytes = map(float, run.stdout.split())
        return Cost(seconds, kibibytes * 1024 / 1e6, wall_seconds)

    def optimize(self, module: Path, *flags: str, at_least: int = 1) -> Result:
        """The median of several runs. The fastest would favour a short run, which can slip between disturbances."""
        output = self.output
        costs = []
        for _ in range(max(self.repeat, at_least)):
            output.unlink(missing_ok=True)
            costs.append(self.cost_once(*flags, module, "-o", output))
        cost = median(costs)
        parsed = spirv.Module(output.read_bytes())
        return Result(cost.seconds, cost.megabytes, cost.wall_seconds, parsed.real_instruction_count(),
                      output.stat().st_size, len(parsed.all("OpFunctionCall")))

    def optimize_together(self, modules: Sequence[Path], threads: int = 1, at_least: int = 1) -> Cost:
        with tempfile.TemporaryDirectory(dir=self.scratch) as name:
            inputs = Path(name, "in")
            inputs.mkdir()
            for index, module in enumerate(modules):
                (inputs / f"{index}.spv").write_bytes(module.read_bytes())
            return median([self.cost_once("-j", str(threads), inputs, "-o", f"{name}/out{run}/")
                           for run in range(max(self.repeat, at_least))])


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(statistics.median(cost.seconds for cost in costs), statistics.median(cost.megabytes for cost in costs),
                statistics.median(cost.wall_seconds for cost in costs))


def ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else float("inf") if numerator else 1.0


def speed_up(measure: str, ours: float, theirs: float, target: int) -> Figure:
    times = ratio(theirs, ours)
    return Figure(measure, f"{times:,.1f} times as fast: {ours * 1000:,.2f} ms against {theirs * 1000:,.1f}",
                  f"{target} times", times >= target)
