"""Matches ordered regular expressions against lines of text. docs/internals/testing.md describes the directives."""

from __future__ import annotations

import re
from collections.abc import Iterable

KIND = re.compile(r"|-NEXT|-NOT|-(COUNT|AT-MOST) (\d+)")
CAPTURE_USE = re.compile(r"\[\[(\w+)\]\]")


def verify(text: str, prefix: str, directives: Iterable[tuple[str, str]]) -> None:
    """Applies the directives whose name starts with `prefix`, and raises an AssertionError for the first that fails."""
    lines = text.splitlines()
    captures: dict[str, str] = {}
    counted: list[tuple[str, str, int]] = []
    start = 0

    def expand(pattern: str) -> re.Pattern[str]:
        # The look-ahead keeps a captured %1 from matching %12.
        return re.compile(CAPTURE_USE.sub(lambda use: re.escape(captures[use[1]]) + r"(?!\w)", pattern))

    def check_counts(end: int) -> None:
        for name, pattern, expected in counted:
            found = list(filter(expand(pattern).search, lines[start:end]))
            if len(found) > expected or (len(found) < expected and "-AT-MOST" not in name):
                raise AssertionError(f"{name}: {pattern}\nmatches {len(found)} of lines {start + 1} to {end}: {found}")
        counted.clear()

    for name, pattern in directives:
        if not name.startswith(prefix):
            continue
        kind = KIND.fullmatch(name.removeprefix(prefix))
        if kind is None or not pattern:
            raise AssertionError(f"'{name}: {pattern}' is not a directive")
        if kind[0] == "-NOT" or kind[1]:
            counted.append((name, pattern, int(kind[2] or 0)))
            continue
        candidates = lines[start:start + 1] if kind[0] == "-NEXT" else lines[start:]
        for index, match in enumerate(map(expand(pattern).search, candidates), start):
            if match:
                captures.update(match.groupdict(""))
                check_counts(index)
                start = index + 1
                break
        else:
            raise AssertionError(f"{name}: {pattern}\nhas no match from line {start + 1}")
    check_counts(len(lines))
