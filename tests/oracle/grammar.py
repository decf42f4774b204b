"""Operand layouts and names, from the SPIRV-Headers JSON grammar."""
import functools
import json
import os
import re
from pathlib import Path

from support import tools

CORE = "spirv.core.grammar.json"


@functools.cache
def _load(file_name):
    prefix = os.environ.get("SPIRV_HEADERS")
    folder = Path(prefix, "include/spirv/unified1") if prefix else tools.core_grammar().parent
    return json.loads((folder / file_name).read_text())


def _by_number(entries, name_field, number_field):
    """Maps numbers to (name, entry). Grammar versions order aliases differently, so the most standard name wins."""
    def vendor_rank(name):
        suffix = re.search(r"(KHR|EXT|NV|AMD|GOOGLE|INTEL)$", name)
        return {"KHR": 1, "EXT": 2}.get(suffix[0], 3) if suffix else 0

    table = {}
    for entry in entries:
        number = entry[number_field]
        number = int(number, 0) if isinstance(number, str) else number
        for name in (entry[name_field], *entry.get("aliases", ())):
            if number not in table or vendor_rank(name) < vendor_rank(table[number][0]):
                table[number] = (name, entry)
    return table


def _layout(operands):
    return tuple((operand["kind"], operand.get("quantifier")) for operand in operands)


@functools.cache
def instructions():
    """Maps each opcode to its name, without "Op", and its (kind, quantifier) operands."""
    table = _by_number(_load(CORE)["instructions"], "opname", "opcode")
    return {opcode: (name[2:], _layout(entry.get("operands", ()))) for opcode, (name, entry) in table.items()}


@functools.cache
def opcodes():
    return {name: opcode for opcode, (name, _) in instructions().items()}


@functools.cache
def operand_kinds():
    """Maps each kind to its category and details: a pair's two kinds, or {value: (name, parameters)}."""
    kinds = {}
    for kind in _load(CORE)["operand_kinds"]:
        enumerants = _by_number(kind.get("enumerants", ()), "enumerant", "value")
        details = {value: (name, _layout(entry.get("parameters", ()))) for value, (name, entry) in enumerants.items()}
        kinds[kind["kind"]] = (kind["category"], kind.get("bases", details))
    return kinds


@functools.cache
def extended_names(grammar_name):
    """Maps the numbers of an extended instruction set, such as "glsl.std.450", to names."""
    entries = _load(f"extinst.{grammar_name}.grammar.json")["instructions"]
    return {entry["opcode"]: entry["opname"] for entry in entries}
