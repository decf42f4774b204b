"""Writes a Program as a man page."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from flag_tables import Command, Program

PROGRAMS = ("spvopt", "spvoptd")


def escape(text: str) -> str:
    """Hyphens and quotes stay as they are typed, so that they can be copied to a shell."""
    return "\\&" + text.translate({ord("\\"): r"\e", ord("-"): r"\-", ord("'"): r"\(aq", ord("`"): r"\(ga"})


def term(text: str) -> str:
    """Bold, with placeholders in italics."""
    parts = re.split(r"([A-Z]{2,}|\bN\b)", text)
    return "".join((r"\fI" if index % 2 else r"\fB") + escape(part) for index, part in enumerate(parts)) + r"\fR"


def synopsis(command: Command) -> Iterator[str]:
    for usage in command.usages:
        yield from (term(usage), ".br")


def command_section(command: Command, described: Command) -> Iterator[str]:
    """Flags that the main command has too are only named."""
    yield from (f'.SH "THE {command.name.upper()} COMMAND"', *synopsis(command), ".PP", escape(command.description))
    for flag in command.flags:
        if flag not in described.flags:
            yield from (".TP", term(flag.term), escape(flag.text))
    shared = ", ".join(term(flag.term) for flag in command.flags if flag in described.flags)
    yield from (".PP", f"It takes these of the options above: {shared}.")


def man_page(program: Program, version: str, docs_folder: str) -> Iterator[str]:
    main, *others = program.commands
    yield f'.TH {program.name.upper()} 1 "" "spvopt {version}" "User Commands"'
    yield from (".nh", ".ad l", ".SH NAME", rf"{program.name} \- {main.summary[0].lower()}{main.summary[1:]}")
    yield from (".SH SYNOPSIS", *synopsis(main), ".SH DESCRIPTION", escape(main.description))
    for command in others:
        yield from (".TP", term(command.name), escape(command.summary))
    yield ".SH OPTIONS"
    for heading, flags in groupby(main.flags, lambda flag: flag.heading):
        yield from (".SS", escape(heading))
        for flag in flags:
            yield from (".TP", term(flag.term), escape(flag.text))
    for command in others:
        yield from command_section(command, main)
    yield from ('.SH "EXIT STATUS"', escape(program.exit_statuses), '.SH "SEE ALSO"')
    yield from (f".BR {other} (1)" for other in PROGRAMS if other != program.name)
    yield from (".PP", escape(f"The full manual is in {docs_folder} under the prefix of the installation."))
