"""Reads a program's --help, which is the one source of its man page and its shell completion."""

from __future__ import annotations

import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

# "  -h, --help   Show this text". A long flag has its text on the next line.
OPTION_ROW = re.compile(r"  (?P<forms>(?:[-@]\S+(?: [A-Z]+)?, )*[-@]\S+(?: [A-Z]\S*(?=  |$))?)(?: +|$)(?P<text>.*)")
FORM = re.compile(r"(?P<flag>-[\w-]+)(?:(?P<joint>[= ])(?P<value>.+))?")
HANG_SECONDS = 60


@dataclass
class Flag:
    name: str
    joint: str  # "=" or " " before the value, or "" without one
    value: str
    text: str

    @property
    def choices(self) -> list[str]:
        return self.value.split("|") if re.fullmatch(r"[a-z0-9-]+(\|[a-z0-9-]+)+", self.value) else []

    @property
    def takes_path(self) -> bool:
        return self.value in ("F", "FILE", "DIR", "PATH", "OUT", "PAGE")


@dataclass
class Row:
    """A form of the command or an option, and what it does."""

    term: str
    text: str = ""

    def add(self, text: str) -> None:
        self.text = f"{self.text} {text.strip()}".strip()


@dataclass
class Section:
    title: str
    rows: list[Row] = field(default_factory=list)


@dataclass
class Help:
    program: str
    usages: list[Row] = field(default_factory=list)
    paragraphs: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    commands: dict[str, Help] = field(default_factory=dict)  # those with a --help of their own

    def command_words(self) -> dict[str, str]:
        words = [(usage.term.split()[1:2], usage.text) for usage in reversed(self.usages)]
        return dict(sorted({word[0]: text for word, text in words if word and re.fullmatch("[a-z]+", word[0])}.items()))

    def flags(self) -> list[Flag]:
        """Those in the tables, and those that only the usage lines show. A pattern such as -WCODE is no flag."""
        forms = [(form, row.text) for section in self.sections for row in section.rows for form in row.term.split(", ")]
        forms += [(form, "") for usage in self.usages
                  for form in re.findall(r"(?<![\w-])--?[a-z][\w-]*(?:[= ][A-Z]+)?", usage.term)]
        flags: dict[str, Flag] = {}
        for form, text in forms:
            match = FORM.fullmatch(form)
            if match and not re.search("[A-Z]{3}", match["flag"]):
                flags.setdefault(match["flag"], Flag(match["flag"], match["joint"] or "", match["value"] or "", text))
        return list(flags.values())


def read_usages(help: Help, lines: list[str]) -> None:
    for line in lines:
        text = line.removeprefix("Usage:").strip()
        if text.startswith(f"{help.program} ") or not help.usages:
            help.usages.append(Row(*re.split("  +", text, maxsplit=1)))
        else:
            help.usages[-1].add(text)


def read_block(help: Help, lines: list[str]) -> None:
    """A block is a table of options under an optional title, or else prose."""
    first_row = next((index for index, line in enumerate(lines) if OPTION_ROW.fullmatch(line)), len(lines))
    heading = " ".join(line.strip() for line in lines[:first_row])
    if first_row == len(lines):
        help.paragraphs.append(heading)
        return
    section = Section(heading.removesuffix(":"))
    help.sections.append(section)
    for line in lines[first_row:]:
        if match := OPTION_ROW.fullmatch(line):
            section.rows.append(Row(match["forms"], match["text"]))
        else:
            section.rows[-1].add(line)


def parse_help(program: str, text: str) -> Help:
    help = Help(program)
    usage, *blocks = (block.splitlines() for block in text.strip().split("\n\n"))
    read_usages(help, usage)
    for lines in blocks:
        read_block(help, lines)
    return help


def ask_for_help(*command: str | Path) -> str:
    result = subprocess.run([*command, "--help"], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
                            timeout=HANG_SECONDS)
    return result.stdout if result.returncode == 0 and result.stdout.startswith("Usage:") else ""


def read_help(program: Path) -> Help:
    text = ask_for_help(program)
    help = parse_help(program.stem, text) if text else None
    if not help or not help.sections:
        raise SystemExit(f"{program} --help did not print a usage line and a table of options")
    for word in help.command_words():
        own = ask_for_help(program, word)
        if own and own != text:
            help.commands[word] = parse_help(program.stem, own)
    return help
