#!/usr/bin/env python3
"""Measures spvopt beside spirv-opt, and ends with a table. With none of the three parts named, it runs them all."""

from __future__ import annotations

import argparse
import shlex
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[1]))

import modules
import plot
import scale
import scaling
import uber
from costs import Figure, Optimizer, RunFailed
from support import shader, spirv, tools

VARIANT_COUNT = 16


def find_modules(paths: list[Path], scratch: Path) -> list[Path]:
    if paths:
        return [file for path in paths for file in (sorted(path.rglob("*.spv")) if path.is_dir() else [path])]
    own = {scratch / f"{source.path.name}.spv": source for source in shader.find("shaders")}
    for module, source in own.items():
        module.write_bytes(source.build())
    return list(own)


def draw(pairs: list[modules.Pair]) -> str:
    sizes = [float(spirv.Module(pair.module.read_bytes()).real_instruction_count()) for pair in pairs]
    return plot.scatter({"spvopt": [(size, pair.ours.seconds * 1000) for size, pair in zip(sizes, pairs)],
                         "spirv-opt": [(size, pair.theirs.seconds * 1000) for size, pair in zip(sizes, pairs)]},
                        "Real instructions in the input", "CPU milliseconds, whole process")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--flags", default="-O", help="flags for both tools, as in --flags=-Os (default -O)")
    parser.add_argument("--repeat", type=int, default=1, help="keep the fastest of this many runs (default 1)")
    part = parser.add_argument_group("a set of modules")
    part.add_argument("--modules", action="store_true", help="run this part")
    part.add_argument("paths", nargs="*", type=Path, metavar="PATH",
                      help="modules, or folders of them (default: the shaders of tests/shaders)")
    part.add_argument("--large", metavar="NAME", help="the file to measure alone (default: spirv-opt's slowest)")
    part.add_argument("--plot", type=Path, metavar="FILE", help="draw time against size, as SVG")
    part = parser.add_argument_group("scaling")
    part.add_argument("--scaling", nargs="*", choices=scale.FAMILIES, metavar="FAMILY",
                      help=f"compare N with 10 N for some or all of: {', '.join(scale.FAMILIES)}")
    part.add_argument("-n", type=int, help="the smaller size (default: raised from 100 until it takes 20 ms)")
    part.add_argument("--with-spirv-opt", action="store_true", help="scale spirv-opt too, which can take hours")
    part = parser.add_argument_group("specialization")
    part.add_argument("--variants", nargs="?", type=int, const=VARIANT_COUNT, metavar="N",
                      help=f"make this many random variants of an uber-shader (default {VARIANT_COUNT})")
    arguments = parser.parse_args()
    if any(number is not None and number < 1 for number in (arguments.repeat, arguments.n, arguments.variants)):
        parser.error("--repeat, -n and --variants must be positive")
    if not arguments.modules and arguments.scaling is None and arguments.variants is None:
        arguments.modules, arguments.scaling, arguments.variants = True, [], VARIANT_COUNT
    return arguments


def measure(arguments: argparse.Namespace, scratch: Path) -> list[Figure]:
    flags = shlex.split(arguments.flags)
    spvopt = Optimizer([tools.built("spvopt"), *flags], arguments.repeat, scratch)
    # Without the layout flag spirv-opt refuses modules that use scalar layout.
    peer = Optimizer([tools.tool("spirv-opt"), "--scalar-block-layout", *flags], arguments.repeat, scratch)
    figures: list[Figure] = []
    if arguments.modules:
        figures, pairs = modules.measure(find_modules(arguments.paths, scratch), arguments.large, spvopt, peer)
        if arguments.plot:
            arguments.plot.write_text(draw(pairs))
    if arguments.scaling is not None:
        figures += scaling.measure(arguments.scaling or list(scale.FAMILIES), arguments.n, spvopt,
                                   peer if arguments.with_spirv_opt else None)
    if arguments.variants:
        figures += uber.measure(arguments.variants, arguments.repeat, scratch)
    return figures


def main() -> None:
    arguments = parse_arguments()
    print(f"{arguments.flags}, beside spirv-opt {'.'.join(map(str, tools.version('spirv-opt')))}")
    with tempfile.TemporaryDirectory() as scratch:
        figures = measure(arguments, Path(scratch))
    print("| Measure | spvopt |\n| --- | --- |")
    for figure in figures:
        print(f"| {figure.measure} | {figure.value} |")


if __name__ == "__main__":
    try:
        main()
    except (RunFailed, FileNotFoundError, unittest.SkipTest) as error:
        sys.exit(f"bench: {error}")
