"""Writes a Help as a man page."""

from __future__ import annotations

import re
from collections.abc import Iterator

from help_text import Help, Row

SUMMARIES = {
    "spvopt": "optimize SPIR-V and keep its debug info true",
    "spvoptd": "serve the SPIR-V optimizer over JSON-RPC",
}
EXIT_STATUS = "Exit status: "


def escape(text: str) -> str:
    """Hyphens and quotes stay as they are typed, so that they can be copied to a shell."""
    return "\\&" + text.translate({ord("\\"): r"\e", ord("-"): r"\-", ord("'"): r"\(aq", ord("`"): r"\(ga"})


def term(text: str) -> str:
    """Bold, with placeholders in italics."""
    parts = re.split(r"([A-Z]{2,}|\b[NF]\b)", text)
    return "".join((r"\fI" if index % 2 else r"\fB") + escape(part) for index, part in enumerate(parts)) + r"\fR"


def table(rows: list[Row]) -> Iterator[str]:
    for row in rows:
        yield from (".TP", term(row.term), escape(row.text))


def prose(paragraphs: list[str]) -> Iterator[str]:
    for index, paragraph in enumerate(paragraphs):
        yield from [".PP"] * (index > 0) + [escape(paragraph)]


def options(help: Help) -> Iterator[str]:
    for section in help.sections:
        if section.title:
            yield from (".SS", escape(section.title))
        yield from table(section.rows)


def man_page(help: Help, version: str, docs_folder: str) -> Iterator[str]:
    yield f'.TH {help.program.upper()} 1 "" "spvopt {version}" "User Commands"'
    yield from (".nh", ".ad l", ".SH NAME", rf"{help.program} \- {SUMMARIES[help.program]}")
    yield from (".SH SYNOPSIS", *table(help.usages))
    yield from (".SH DESCRIPTION", *prose([each for each in help.paragraphs if not each.startswith(EXIT_STATUS)]))
    yield from (".SH OPTIONS", *options(help))
    for word, command in help.commands.items():
        yield from (f'.SH "THE {word.upper()} COMMAND"', *table(command.usages), ".PP", *prose(command.paragraphs))
        yield from options(command)
    for paragraph in help.paragraphs:
        if paragraph.startswith(EXIT_STATUS):
            yield from ('.SH "EXIT STATUS"', escape(paragraph.removeprefix(EXIT_STATUS)))
    yield '.SH "SEE ALSO"'
    yield from (f".BR {other} (1)" for other in SUMMARIES if other != help.program)
    yield from (".PP", escape(f"The full manual is in {docs_folder} under the prefix of the installation."))
