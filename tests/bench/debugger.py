"""Asks the oracle what a debugger would show in two optimized modules."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from oracle.errors import Malformed
from oracle.verdict import Reference

SETS_OF_INPUTS = 2
# The other model has RenderDoc's limits, which spirv-opt does not try to fit.
MODEL = "path"


@dataclass
class Shown:
    is_wrong: bool
    missing: float  # percent
    lines_kept: float


def judge(original: Path, ours: Path, theirs: Path) -> tuple[Shown, Shown] | None:
    """None unless there are values to count in both. Prints any fault of `ours`."""
    try:
        reference = Reference(original.read_bytes(), runs=SETS_OF_INPUTS)
        reports = [reference.check(path.read_bytes()) for path in (ours, theirs)]
    except Malformed:
        return None
    for finding in reports[0].findings[:1]:
        print(f"{original.name}, after spvopt: {finding}")
    shown = []
    for report in reports:
        figures = report.figures(MODEL)
        if "available" not in figures:
            return None
        is_wrong = any(finding.kind == "wrong" and finding.model == MODEL for finding in report.findings)
        shown.append(Shown(is_wrong, 100 - figures["available"], figures["lines kept"]))
    return shown[0], shown[1]
