#!/usr/bin/env python3
"""Measures spvopt beside spirv-opt, and ends with a table. With none of its parts named, it runs them all."""

from __future__ import annotations

import argparse
import shlex
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[1]))

import daemon
import languages
import modules
import plot
import scale
import scaling
import uber
from costs import Figure, Optimizer, RunFailed
from support import shader, spirv, tools
from support.arguments import at_least, file_to_write, modules_under

VARIANT_COUNT = 16


def build_own_shaders(scratch: Path) -> list[Path]:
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
    parser = argparse.ArgumentParser(description=__doc__,
                                     epilog="--daemon, --reload and --build have options of their own.")
    parser.add_argument("--flags", default="-O", help="flags for both tools, as in --flags=-Os (default -O)")
    parser.add_argument("--repeat", type=at_least(1), default=1,
                        help="take the median of at least this many runs (default 1)")
    part = parser.add_argument_group("a set of modules")
    part.add_argument("--modules", action="store_true", help="measure the optimizers' time and memory")
    part.add_argument("--languages", action="store_true",
                      help="measure what the driver and a debugger get, by source language: the README's table")
    part.add_argument("paths", nargs="*", type=modules_under, metavar="PATH",
                      help="modules, or folders of them (default: the shaders of tests/shaders)")
    part.add_argument("--every", type=at_least(1), default=1, metavar="N", help="take every Nth module of each PATH")
    part.add_argument("--with-own", action="store_true", help="add the shaders of tests/shaders to those of PATH")
    part.add_argument("--large", metavar="NAME", help="the file to measure alone (default: spirv-opt's slowest)")
    part.add_argument("--plot", type=file_to_write, metavar="FILE", help="draw time against size, as SVG")
    part = parser.add_argument_group("scaling")
    part.add_argument("--scaling", nargs="*", choices=scale.FAMILIES, metavar="FAMILY",
                      help=f"compare N with 10 N for some or all of: {', '.join(scale.FAMILIES)}")
    part.add_argument("-n", type=at_least(1), help="the smaller size (default: raised until it takes over 20 ms)")
    part.add_argument("--with-spirv-opt", action="store_true", help="scale spirv-opt too, which can take hours")
    part = parser.add_argument_group("specialization")
    part.add_argument("--variants", nargs="?", type=at_least(1), const=VARIANT_COUNT, metavar="N",
                      help=f"make this many random variants of an uber-shader, by -O (default {VARIANT_COUNT})")
    part = parser.add_argument_group("the daemon")
    part.add_argument("--latency", action="store_true", help="measure how long editors and batches wait for it")
    arguments = parser.parse_args()
    if not (arguments.modules or arguments.languages or arguments.latency or arguments.variants
            or arguments.scaling is not None):
        arguments.modules = arguments.languages = arguments.latency = True
        arguments.scaling, arguments.variants = [], VARIANT_COUNT
    return arguments


def measure(arguments: argparse.Namespace, scratch: Path) -> list[Figure]:
    flags = shlex.split(arguments.flags)
    spvopt = Optimizer([tools.built("spvopt"), *flags], arguments.repeat, scratch)
    # Without the layout flag spirv-opt refuses modules that use scalar layout.
    peer = Optimizer([tools.tool("spirv-opt"), "--scalar-block-layout", *flags], arguments.repeat, scratch)
    figures: list[Figure] = []
    files = [file for found in arguments.paths for file in found[::arguments.every]]
    if (arguments.modules or arguments.languages) and (arguments.with_own or not files):
        files += build_own_shaders(scratch)
    if arguments.modules:
        if arguments.large not in (None, *(file.name for file in files)):
            raise RunFailed(f"no module is named {arguments.large}")
        hlsl = [file for file in files if languages.language_of(file) == "HLSL"]
        if others := [file for file in files if file not in hlsl]:
            figures, pairs = modules.measure(others, arguments.large, spvopt, peer)
            if arguments.plot:
                arguments.plot.write_text(draw(pairs))
        if hlsl:
            figures.append(modules.measure_hlsl(hlsl, languages.legalizing(spvopt),
                                                languages.legalizing(peer, *languages.DXC_PASSES)))
    if arguments.languages:
        figures += languages.measure(files, spvopt, peer)
    if arguments.scaling is not None:
        figures += scaling.measure(arguments.scaling or list(scale.FAMILIES), arguments.n, spvopt,
                                   peer if arguments.with_spirv_opt else None)
    if arguments.variants:
        figures += uber.measure(arguments.variants, arguments.repeat, scratch)
    if arguments.latency:
        figures += daemon.measure(scratch)
    return figures


def main() -> None:
    arguments = parse_arguments()
    print(f"{arguments.flags}, beside spirv-opt {'.'.join(map(str, tools.version('spirv-opt')))}")
    with tempfile.TemporaryDirectory() as scratch:
        figures = measure(arguments, Path(scratch))
    print("The targets are for -O on the modules of docs/internals/measurements.md. Smaller ones give lower ratios.\n")
    print("| Measure | spvopt | Target |\n| --- | --- | --- |")
    for figure in figures:
        print(f"| {figure.measure} | {figure.value} | {figure.target}{'' if figure.is_met else ': **missed**'} |")


if __name__ == "__main__":
    try:
        main()
    except (RunFailed, FileNotFoundError, unittest.SkipTest) as error:
        sys.exit(f"bench: {error}")
