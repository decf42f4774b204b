"""What the daemon answers, as values. Members that a newer daemon adds are ignored."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Json = Any


def decode_module(text: str | None) -> bytes | None:
    return None if text is None else base64.b64decode(text)


def describe(file: str | None, line: int | None, column: int | None, text: str) -> str:
    """One line that is safe for a terminal, whatever the module's names hold."""
    place = ":".join(str(part) for part in (file, line, column) if part) + ": " if file else ""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in place + text)


@dataclass(frozen=True)
class Frame:
    function: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None


@dataclass(frozen=True)
class Note:
    message: str
    file: str | None = None
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return describe(self.file, self.line, self.column, f"note: {self.message}")


@dataclass(frozen=True)
class Diagnostic:
    severity: str
    code: str
    message: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    word_offset: int | None = None
    inlined_at: tuple[Frame, ...] = ()
    notes: tuple[Note, ...] = ()

    def __str__(self) -> str:
        return describe(self.file, self.line, self.column, f"{self.severity}: {self.message} [{self.code}]")


def read_position(item: Json) -> tuple[str | None, int | None, int | None]:
    return item.get("file"), item.get("line") or None, item.get("column") or None


def read_frames(items: Json) -> tuple[Frame, ...]:
    return tuple(Frame(item.get("function"), *read_position(item)) for item in items)


def read_diagnostics(holder: Json) -> tuple[Diagnostic, ...]:
    return tuple(Diagnostic(item["severity"], item.get("code", ""), item["message"], *read_position(item),
                            item.get("wordOffset"), read_frames(item.get("inlinedAt", ())),
                            tuple(Note(note["message"], *read_position(note)) for note in item.get("notes", ())))
                 for item in holder.get("diagnostics", ()))


def write_diagnostic(diagnostic: Diagnostic) -> Json:
    members = {name: getattr(diagnostic, name) for name in ("severity", "code", "message", "file", "line", "column")}
    return {name: value for name, value in members.items() if value is not None}


@dataclass(frozen=True)
class Result:
    """An optimized module. `debug_module` is its twin, if debug info was split off."""

    module: bytes = field(repr=False)
    debug_module: bytes | None = field(repr=False)
    code_hash: str
    debug_hash: str | None
    diagnostics: tuple[Diagnostic, ...]
    stats: Mapping[str, Any] = field(repr=False)
    cached: bool
    build_id: str
    layout_hash: str | None = None
    reflection: Mapping[str, Any] | None = field(default=None, repr=False)


def read_result(result: Json) -> Result:
    return Result(base64.b64decode(result["module"]), decode_module(result.get("debugModule")), result["codeHash"],
                  result.get("debugHash"), read_diagnostics(result), result["stats"], result["cached"],
                  result["buildId"], result.get("layoutHash"), result.get("reflection"))


@dataclass(frozen=True)
class Verdict:
    """What `validate` or `lint` found. It is true if the module passed."""

    valid: bool
    diagnostics: tuple[Diagnostic, ...]

    def __bool__(self) -> bool:
        return self.valid


@dataclass(frozen=True)
class ModuleChange:
    """`module` is the last good one, even if this build failed. It is None until there has been one.

    `reflection` and `layout_hash` belong to that module. All three are None once the shader is `deleted`.
    """

    name: str
    revision: int
    ok: bool
    module: bytes | None = field(repr=False)
    code_hash: str | None
    code_changed: bool
    diagnostics: tuple[Diagnostic, ...]
    layout_hash: str | None = None
    layout_changed: bool = False
    reflection: Mapping[str, Any] | None = field(default=None, repr=False)
    reflection_changed: bool = False
    layout_changes: str = ""
    deleted: bool = False
