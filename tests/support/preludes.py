"""Adds shared declarations to an assembly test, so that its file holds only the point at issue."""

from __future__ import annotations

import re

from support import tools

FOLDER = tools.TESTS / "passes" / "preludes"
LINE = re.compile(r'(?:;.*|"[^"]*"|.)*\n')  # a string may run over several lines
SECTIONS = [re.compile(rf"\s*(%\w+ = )?Op({opcodes})\b") for opcodes in (
    "Capability", "Extension", "ExtInstImport", "MemoryModel", "EntryPoint", r"ExecutionMode\w*", r"String|Source\w*",
    "Name|MemberName", r"\w*Decorat\w*")]


def section_of(line: str) -> int:
    return next((index for index, section in enumerate(SECTIONS) if section.match(line)), len(SECTIONS))


def merge(names: list[str], text: str) -> str:
    """Within each section of the module, the preludes' lines come before the test's own."""
    whole = "".join((FOLDER / f"{name}.inc").read_text() for name in names) + text
    return "".join(sorted(LINE.findall(whole), key=section_of))
