"""A program's commands and flags, as its --dump-flags gives them."""

from __future__ import annotations

import subprocess
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Flag:
    heading: str
    name: str
    term: str  # with its value, as in --jobs=FILE
    value: str
    text: str
    parameter: str

    @property
    def choices(self) -> list[str]:
        return self.value.split("|") if "|" in self.value else []


@dataclass
class Command:
    name: str  # empty for the first, which needs no word
    summary: str
    description: str
    usages: list[str] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)


@dataclass
class Program:
    name: str
    exit_statuses: str
    commands: list[Command] = field(default_factory=list)


def output_of(program: Path, flag: str) -> list[str]:
    return subprocess.check_output([program, flag], encoding="utf-8").splitlines()


def read_program(path: Path) -> Program:
    (_, name, exit_statuses), *records = (line.split("\t") for line in output_of(path, "--dump-flags"))
    program, heading = Program(name, exit_statuses), ""
    for kind, *fields in records:
        if kind == "command":
            name, summary, description = fields
            program.commands.append(Command(name, summary, description))
        elif kind == "usage":
            program.commands[-1].usages += fields
        elif kind == "heading":
            [heading] = fields
        else:
            program.commands[-1].flags.append(Flag(heading, *fields))
    return program
