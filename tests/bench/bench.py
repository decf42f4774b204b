#!/usr/bin/env python3
"""Measures spvopt beside spirv-opt: CPU time, peak memory and the real instructions left."""

from __future__ import annotations

import argparse
import shlex
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[1]))

import scale
from support import shader, spirv, tools

WORST_SHOWN = 5
# Below this, start-up hides how the cost grows.
SHORTEST_SCALING_RUN = 0.020
LARGEST_AUTOMATIC_N = 3200


class RunFailed(Exception):
    pass


@dataclass
class Cost:
    seconds: float
    megabytes: float


@dataclass
class Result(Cost):
    instructions: int
    size: int
    calls: int


@dataclass
class Optimizer:
    command: list[str | Path]
    repeat: int
    scratch: Path

    def cost(self, *arguments: str | Path) -> Cost:
        """The fastest of `repeat` runs, since noise only ever adds time."""
        costs = []
        for _ in range(self.repeat):
            run = subprocess.run([tools.built("measure"), *self.command, *arguments], capture_output=True)
            if run.returncode != 0:
                first_line = run.stderr.decode(errors="replace").partition("\n")[0][:120]
                raise RunFailed(f"{Path(self.command[0]).name} ended with status {run.returncode}: {first_line}")
            seconds, kibibytes = map(float, run.stdout.split())
            costs.append(Cost(seconds, kibibytes * 1024 / 1e6))
        return min(costs, key=lambda cost: cost.seconds)

    def optimize(self, module: Path) -> Result:
        output = self.scratch / "output.spv"
        cost = self.cost(module, "-o", output)
        parsed = spirv.Module(output.read_bytes())
        return Result(cost.seconds, cost.megabytes, parsed.real_instruction_count(), output.stat().st_size,
                      len(parsed.all("OpFunctionCall")))

    def optimize_together(self, modules: Sequence[Path]) -> Cost:
        with tempfile.TemporaryDirectory(dir=self.scratch) as name:
            inputs = Path(name, "in")
            inputs.mkdir()
            for index, module in enumerate(modules):
                (inputs / f"{index}.spv").write_bytes(module.read_bytes())
            return self.cost("-j", "1", inputs, "-o", f"{name}/out/")


def ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else float("inf") if numerator else 1.0


def print_row(label: str, ours: float, theirs: float, digits: int) -> None:
    print(f"{label:34}{ours:14,.{digits}f}{theirs:14,.{digits}f}{ratio(ours, theirs):10.3f}{ratio(theirs, ours):10.2f}")


def print_worst(title: str, pairs: dict[Path, tuple[Result, Result]], measure: Callable[[Result], float]) -> None:
    print(f"\nWorst by {title} (spvopt, spirv-opt, ratio)")
    rows = [(measure(ours), measure(theirs), path) for path, (ours, theirs) in pairs.items()]
    for ours, theirs, path in sorted(rows, key=lambda row: -ratio(row[0], row[1]))[:WORST_SHOWN]:
        print(f"{ours:12,.6g}{theirs:12,.6g}{ratio(ours, theirs):9.3f}  {path.name}")


def compare(modules: list[Path], spvopt: Optimizer, peer: Optimizer) -> bool:
    """Returns whether spvopt handled every module that spirv-opt did."""
    pairs: dict[Path, tuple[Result, Result]] = {}
    complete = True
    for module in modules:
        theirs = None
        try:
            theirs = peer.optimize(module)
            pairs[module] = spvopt.optimize(module), theirs
        except RunFailed as failure:
            print(f"left out {module.name}: {failure}")
            complete &= theirs is None
    if not pairs:
        sys.exit("no module was optimized by both tools")

    ours, peers = ([pair[side] for pair in pairs.values()] for side in (0, 1))
    inputs = [module.read_bytes() for module in pairs]
    print(f"{len(pairs)} of {len(modules)} modules: {sum(map(len, inputs)):,} bytes, "
          f"{sum(spirv.Module(each).real_instruction_count() for each in inputs):,} real instructions\n")
    print(f"{'':34}{'spvopt':>14}{'spirv-opt':>14}{'ratio':>10}{'inverse':>10}")
    peer_seconds = sum(each.seconds for each in peers)
    print_row("CPU seconds, a process a module", sum(each.seconds for each in ours), peer_seconds, 3)
    print_row("CPU seconds, one spvopt for all", spvopt.optimize_together(list(pairs)).seconds, peer_seconds, 3)
    print_row("Highest peak memory, MB", max(each.megabytes for each in ours), max(each.megabytes for each in peers), 1)
    print_row("Real instructions", sum(each.instructions for each in ours), sum(each.instructions for each in peers), 0)
    print_row("Bytes", sum(each.size for each in ours), sum(each.size for each in peers), 0)
    longer = sum(mine.instructions > 1.1 * other.instructions for mine, other in pairs.values())
    print(f"Modules with over 10% more instructions than spirv-opt leaves: {longer}")
    print_worst("CPU milliseconds", pairs, lambda result: round(result.seconds * 1000, 1))
    print_worst("peak MB", pairs, lambda result: round(result.megabytes, 1))
    print_worst("real instructions", pairs, lambda result: result.instructions)
    return complete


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
        if spvopt.optimize(build_workload(family, n, spvopt.scratch)).seconds >= SHORTEST_SCALING_RUN:
            break
        n *= 2
    return n


def measure_scaling(families: list[str], fixed_n: int | None, optimizers: list[Optimizer]) -> None:
    print(f"{'':26}{'CPU ms':>27}{'peak MB':>27}{'output KB':>27}{'calls':>7}")
    print(f"{'family':10}{'tool':10}{'N':>6}" + f"{'N':>10}{'10 N':>10}{'times':>7}" * 3 + f"{'left':>7}")
    for family in families:
        n = fixed_n or choose_n(family, optimizers[0])
        for optimizer in optimizers:
            small, large = (optimizer.optimize(build_workload(family, size, optimizer.scratch)) for size in (n, 10 * n))
            columns = [(small.seconds * 1000, large.seconds * 1000), (small.megabytes, large.megabytes),
                       (small.size / 1000, large.size / 1000)]
            print(f"{family:10}{Path(optimizer.command[0]).name:10}{n:6}"
                  + "".join(f"{before:10.1f}{after:10.1f}{ratio(after, before):7.1f}" for before, after in columns)
                  + f"{small.calls + large.calls:7}", flush=True)


def find_modules(paths: list[Path], scratch: Path) -> list[Path]:
    if paths:
        return [file for path in paths for file in (sorted(path.rglob("*.spv")) if path.is_dir() else [path])]
    own = {scratch / f"{source.path.name}.spv": source for source in shader.find("shaders")}
    for module, source in own.items():
        module.write_bytes(source.build())
    return list(own)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH",
                        help="modules, or folders of them (default: the shaders of tests/shaders)")
    parser.add_argument("--flags", default="-O", help="flags for both tools, as in --flags=-Os (default -O)")
    parser.add_argument("--repeat", type=int, default=1, help="keep the fastest of this many runs (default 1)")
    scaling = parser.add_argument_group("scaling")
    scaling.add_argument("--scaling", nargs="*", choices=scale.FAMILIES, metavar="FAMILY",
                         help=f"compare N with 10 N for some or all of: {', '.join(scale.FAMILIES)}")
    scaling.add_argument("-n", type=int, help="the smaller size (default: doubled from 100 until it takes 20 ms)")
    scaling.add_argument("--with-spirv-opt", action="store_true", help="scale spirv-opt too, which can take hours")
    arguments = parser.parse_args()
    if arguments.repeat < 1 or (arguments.n is not None and arguments.n < 1):
        parser.error("--repeat and -n must be positive")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    flags = shlex.split(arguments.flags)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        spvopt = Optimizer([tools.built("spvopt"), *flags], arguments.repeat, scratch)
        # Without the layout flag spirv-opt refuses modules that use scalar layout.
        peer = Optimizer([tools.tool("spirv-opt"), "--scalar-block-layout", *flags], arguments.repeat, scratch)
        print(f"{arguments.flags}, beside spirv-opt {'.'.join(map(str, tools.version('spirv-opt')))}")
        if arguments.scaling is None:
            return 0 if compare(find_modules(arguments.paths, scratch), spvopt, peer) else 1
        measure_scaling(arguments.scaling or list(scale.FAMILIES), arguments.n,
                        [spvopt, peer] if arguments.with_spirv_opt else [spvopt])
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (RunFailed, FileNotFoundError, unittest.SkipTest) as error:
        sys.exit(f"bench: {error}")
