#!/usr/bin/env python3
"""Measures which lines of opt/ and debuginfo/ the tests and a short campaign run, in a build with --coverage.

The status is 1 if a folder has less than 90%, or if a test fails.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])

from support import tools

FOLDERS = ("opt", "debuginfo")
LEAST_PERCENT = 90
FILES_TO_LIST = 10


def lines_run() -> dict[Path, dict[int, bool]]:
    """A header's line counts once, and as run if any file that includes it ran it."""
    lines: dict[Path, dict[int, bool]] = defaultdict(lambda: defaultdict(bool))
    notes = sorted((tools.BUILD_DIR / "opt").rglob("*.gcno"))
    reports = tools.run(tools.tool("gcov"), "--json-format", "--stdout", *notes).stdout.splitlines()
    for report in map(json.loads, reports):
        for file in report["files"]:
            path = Path(report["current_working_directory"], file["file"]).resolve()
            if any(path.is_relative_to(tools.ROOT / folder) for folder in FOLDERS):
                for line in file["lines"]:
                    lines[path.relative_to(tools.ROOT)][line["line_number"]] |= line["count"] > 0
    return lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", metavar="TEXT", help="run only the tests with this text in their name")
    parser.add_argument("--seeds", type=int, default=50, help="of the campaign (default %(default)s)")
    arguments = parser.parse_args()
    for counts in tools.BUILD_DIR.rglob("*.gcda"):
        counts.unlink()
    commands = ([tools.TESTS / "run.py", *arguments.patterns],
                [tools.TESTS / "fuzz/campaign.py", "--seed=0", f"--count={arguments.seeds}"])
    is_enough = not any([subprocess.run([sys.executable, *command]).returncode for command in commands])

    lines = lines_run()
    missed = {path: list(file.values()).count(False) for path, file in lines.items()}
    for path in sorted(missed, key=missed.__getitem__)[-FILES_TO_LIST:]:
        print(f"{missed[path]:5} of {len(lines[path])} lines never ran in {path}")
    for folder in FOLDERS:
        ran = [has_run for path, file in lines.items() if path.parts[0] == folder for has_run in file.values()]
        percent = 100 * sum(ran) / len(ran)
        print(f"{folder}/: {percent:.1f}% of {len(ran)} lines")
        is_enough &= percent >= LEAST_PERCENT
    return 0 if is_enough else 1


if __name__ == "__main__":
    sys.exit(main())
