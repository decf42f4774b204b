#!/usr/bin/env python3
"""Runs one libFuzzer target. Arguments that are not listed here go to libFuzzer. The status is not 0 on a finding."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])

from fuzz import seeds
from support import tools
from support.arguments import at_least

HANG_SECONDS = 20
LONGEST_INPUTS = {"spirv": 12_000, "debug-info": 16_000, "rpc": 4_000, "http": 1_000,
                  "pipeline": 400, "cache-entry": 1_000}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--target", required=True, choices=seeds.TARGETS)
    parser.add_argument("--seconds", type=at_least(1), default=60, help="default %(default)s")
    parser.add_argument("--program", type=Path, default=tools.ROOT / "build-fuzz/fuzz_target")
    parser.add_argument("--check-arguments", action="store_true", help=argparse.SUPPRESS)
    arguments, others = parser.parse_known_args()
    if arguments.check_arguments:
        return
    folder = arguments.program.parent / "fuzz" / arguments.target
    environment = seeds.write(arguments.target, folder)
    (folder / "corpus").mkdir(exist_ok=True)
    # With so many features, the entropic schedule takes four fifths of the time.
    command = [arguments.program, f"--target={arguments.target}", f"-max_total_time={arguments.seconds}",
               f"-max_len={LONGEST_INPUTS[arguments.target]}", f"-timeout={HANG_SECONDS}",
               f"-artifact_prefix={folder}/", "-entropic=0", "-print_final_stats=1", *others,
               folder / "corpus", folder / "seeds"]
    os.execve(arguments.program, command, {"UBSAN_OPTIONS": "print_stacktrace=1", **os.environ, **environment})


if __name__ == "__main__":
    main()
