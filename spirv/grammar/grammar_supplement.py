"""Adds the facts of grammar_supplement.txt to a SPIRV-Headers JSON grammar."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

KINDS = {"type": "IdResultType", "result": "IdResult", "id": "IdRef", "number": "LiteralInteger",
         "string": "LiteralString"}


def number_of(entry: Json) -> int:
    return int(str(entry.get("opcode", entry.get("value"))), 0)


def parse_entry(kind: str, number: str, name: str, words: list[str], capabilities: list[str]) -> Json:
    entry: Json = {"capabilities": capabilities, "extensions": [], "version": "None"}
    operands: list[Json] = []
    for word in words:
        if word.startswith("SPV_"):
            entry["extensions"].append(word)
        elif word.startswith("1."):
            entry["version"] = word
        else:
            count, operand, quantifier = re.findall(r"(\d*)(\w+)([?*]?)", word)[0]
            operands += [{"kind": KINDS.get(operand, operand), "quantifier": quantifier}] * int(count or 1)
    if kind == "Op":
        return {**entry, "opcode": int(number), "opname": kind + name, "operands": operands}
    return {**entry, "value": number, "enumerant": name, "parameters": operands}


def read_entries(path: Path) -> Iterator[tuple[str, Json]]:
    capabilities: list[str] = []
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        text = line.split("#")[0].strip()
        if text.startswith("["):
            capabilities = text.strip("[]").split()
        elif text:
            kind, number, name, *words = text.split()
            yield kind, parse_entry(kind, number, name, words, capabilities)


def entries_of(core: Json, kind: str, sample: Json) -> list[Json]:
    """The grammar's own list for `kind`, which is added if need be."""
    if kind != "Op" and all(each["kind"] != kind for each in core["operand_kinds"]):
        category = "BitEnum" if sample["value"].startswith("0x") else "ValueEnum"
        core["operand_kinds"].append({"kind": kind, "category": category, "enumerants": []})
    lists: dict[str, list[Json]] = {each["kind"]: each.get("enumerants") for each in core["operand_kinds"]}
    lists["Op"] = core["instructions"]
    return lists[kind]


def supplement(core: Json, path: Path) -> None:
    """Where both have an entry, the newer wins. That is the grammar if it has every opcode of the supplement."""
    entries = list(read_entries(path))
    grammar_is_newer = {number_of(entry) for kind, entry in entries if kind == "Op"} <= set(
        map(number_of, core["instructions"]))
    for kind, entry in entries:
        known = entries_of(core, kind, entry)
        same = [each for each in known if number_of(each) == number_of(entry)]
        if not (same and grammar_is_newer):
            entry["aliases"] = [name for each in same for name in (each.get("enumerant"), *each.get("aliases", []))]
            known[:] = [each for each in known if each not in same] + [entry]
