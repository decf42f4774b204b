#!/usr/bin/env python3
"""Writes the C tables of grammar.c from the SPIRV-Headers JSON grammar, its supplement and opcode_traits.txt.

The tables hold offsets and no pointers, so that loading the program relocates nothing.
"""

from __future__ import annotations

import argparse
import json
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from grammar_supplement import Json, supplement

FOLDER = Path(__file__).parent
MAY_DO_ANYTHING = ("reads", "writes", "convergent")
NEVER_CORE = 255
QUANTIFIERS = {"": "QUANTITY_ONE", "?": "QUANTITY_OPTIONAL", "*": "QUANTITY_ANY"}
CLASSES = {
    "LiteralString": "OPERAND_STRING",
    "LiteralContextDependentNumber": "OPERAND_NUMBER",
    "LiteralExtInstInteger": "OPERAND_EXTENDED_OPCODE",
    "LiteralSpecConstantOpInteger": "OPERAND_NESTED_OPCODE",
    "PairLiteralIntegerIdRef": "OPERAND_CASE",
    "PairIdRefLiteralInteger": "OPERAND_ID_AND_LITERAL",
    "PairIdRefIdRef": "OPERAND_ID",
}
CATEGORIES = {
    "Id": "OPERAND_ID",
    "Literal": "OPERAND_LITERAL",
    "ValueEnum": "OPERAND_ENUM",
    "BitEnum": "OPERAND_MASK",
}
# Sets whose operands must be known to be carried through. Non-semantic sets take only ids.
EXTENDED_SETS = {
    "GLSL.std.450": "glsl.std.450",
    "OpenCL.std": "opencl.std.100",
    "SPV_AMD_gcn_shader": "spv-amd-gcn-shader",
    "SPV_AMD_shader_ballot": "spv-amd-shader-ballot",
    "SPV_AMD_shader_explicit_vertex_parameter": "spv-amd-shader-explicit-vertex-parameter",
    "SPV_AMD_shader_trinary_minmax": "spv-amd-shader-trinary-minmax",
}


def read_traits(path: Path) -> list[tuple[str, tuple[str, ...]]]:
    rules: list[tuple[str, tuple[str, ...]]] = []
    traits: tuple[str, ...] = ()
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        text = line.split("#")[0].strip()
        if text.startswith("["):
            traits = tuple(word for word in text.strip("[]").split() if word != "pure")
        else:
            rules += [("Op" + pattern, traits) for pattern in text.split()]
    return rules


def by_value(entries: list[Json], key: str) -> dict[int, list[Json]]:
    """Older grammars list each spelling of a value as an entry of its own."""
    spellings: dict[int, list[Json]] = {}
    for entry in entries:
        spellings.setdefault(int(str(entry[key]), 0), []).append(entry)
    return dict(sorted(spellings.items()))


def minor_version(text: str) -> int:
    return NEVER_CORE if text == "None" else int(text.split(".")[1])


class Tables:
    def __init__(self, core: Json, traits: list[tuple[str, tuple[str, ...]]]) -> None:
        self._traits = traits
        self._categories = {kind["kind"]: kind["category"] for kind in core["operand_kinds"]}
        enums = [kind for kind in core["operand_kinds"] if "enumerants" in kind]
        self.kind_numbers = {kind["kind"]: number for number, kind in enumerate(enums)}
        self._name_offsets: dict[str, int] = {}
        self._names_size = 0
        self._pattern_offsets: dict[tuple[str, ...], int] = {}
        self._patterns: list[str] = []
        self._capability_values = {
            spelling: int(each["value"])
            for kind in enums
            if kind["kind"] == "Capability"
            for each in kind["enumerants"]
            for spelling in (each["enumerant"], *each.get("aliases", []))
        }
        self._requirement_rows: dict[str, int] = {}
        self._list_offsets: dict[tuple[int, ...], int] = {}
        self._lists: list[str] = []
        self._opcodes = ["{0}"]
        self._opcode_rows: dict[int, int] = {}
        self._opcode_traits: list[str] = []
        self._enumerants: list[str] = []
        self._kinds: list[str] = []
        self._sets: list[str] = []
        for opcode, spellings in by_value(core["instructions"], "opcode").items():
            self._opcode_rows[opcode] = len(self._opcodes)
            self._opcodes.append(self._opcode(spellings))
        for kind in enums:
            self._kinds.append(self._enumeration(kind["kind"], by_value(kind["enumerants"], "value")))

    def add_extended_set(self, name: str, grammar: Json) -> None:
        self._sets.append(self._enumeration(name, by_value(grammar["instructions"], "opcode")))

    def _name(self, name: str) -> int:
        if name not in self._name_offsets:
            self._name_offsets[name] = self._names_size
            self._names_size += len(name) + 1
        return self._name_offsets[name]

    def _operand(self, operand: Json) -> str:
        kind = operand["kind"]
        # The enumerations that an extended set defines for itself have no parameters.
        operand_class = CLASSES.get(kind) or CATEGORIES[self._categories.get(kind, "Literal")]
        quantity = QUANTIFIERS[operand.get("quantifier", "")]
        return f"{{{operand_class}, {quantity}, {self.kind_numbers.get(kind, 0)}}}"

    def _pattern(self, operands: list[Json]) -> int:
        pattern = (*map(self._operand, operands), "{OPERAND_END, 0, 0}")
        if pattern not in self._pattern_offsets:
            self._pattern_offsets[pattern] = len(self._patterns)
            self._patterns += pattern
        return self._pattern_offsets[pattern]

    def _list(self, values: list[int]) -> int:
        """A list in `lists` starts with its length."""
        key = tuple(dict.fromkeys(values))
        if key not in self._list_offsets:
            self._list_offsets[key] = len(self._lists)
            self._lists += map(str, (len(key), *key))
        return self._list_offsets[key]

    def _requirement(self, spellings: list[Json]) -> int:
        capabilities = [self._capability_values[name] for each in spellings for name in each.get("capabilities", [])]
        extensions = [self._name(name) for each in spellings for name in each.get("extensions", [])]
        first = min(minor_version(each.get("version", "None" if extensions else "1.0")) for each in spellings)
        last = max(minor_version(each.get("lastVersion", "None")) for each in spellings)
        row = f"{{{self._list(capabilities)}, {self._list(extensions)}, {first}, {last}}}"
        return self._requirement_rows.setdefault(row, len(self._requirement_rows))

    def _opcode(self, spellings: list[Json]) -> str:
        name, operands = spellings[0]["opname"], spellings[0].get("operands", [])
        traits: tuple[str, ...] = MAY_DO_ANYTHING
        for pattern, listed in self._traits:
            if fnmatchcase(name, pattern):
                traits = listed
        for kind, trait in (("IdResultType", "has_type"), ("IdResult", "has_result")):
            if operands and operands[0]["kind"] == kind:
                traits, operands = (*traits, trait), operands[1:]
        bits = " | ".join("TRAIT_" + trait.upper() for trait in traits) or "0"
        self._opcode_traits.append(f"[{spellings[0]['opcode']}] = {bits}")
        return f"{{{self._name(name)}, {self._pattern(operands)}, {self._requirement(spellings)}}}"

    def _enumeration(self, name: str, values: dict[int, list[Json]]) -> str:
        first = len(self._enumerants)
        for value, spellings in values.items():
            spelling = self._name(spellings[0].get("enumerant") or spellings[0]["opname"])
            operands = self._pattern(spellings[0].get("parameters") or spellings[0].get("operands") or [])
            self._enumerants.append(f"{{{value}U, {spelling}, {operands}, {self._requirement(spellings)}}}")
        return f"{{{self._name(name)}, {first}, {len(values)}}}"

    def as_c(self) -> str:
        characters = [", ".join(map(str, name.encode() + b"\0")) for name in self._name_offsets]
        rows = [f"[{opcode}] = {row}" for opcode, row in self._opcode_rows.items()]
        arrays = {
            "static const char names": characters,
            "static const OperandPattern patterns": self._patterns,
            "static const uint32_t lists": self._lists,
            "static const Requirement requirements": list(self._requirement_rows),
            "static const OpcodeInfo opcode_table": self._opcodes,
            "static const Enumerant enumerants": self._enumerants,
            "static const Enumeration operand_kinds": self._kinds,
            "static const Enumeration extended_sets": self._sets,
        }
        text = "".join(f"{head}[] = {{\n    " + ",\n    ".join(items) + "\n};\n" for head, items in arrays.items())
        text += f"enum {{ CAPABILITY_KIND = {self.kind_numbers['Capability']} }};\n"
        for name, items in (("opcode_rows", rows), ("traits_by_opcode", self._opcode_traits)):
            text += f"const uint16_t {name}[OPCODE_LIMIT] = {{\n    " + ",\n    ".join(items) + "\n};\n"
        return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar_folder", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()

    def load(name: str) -> Any:
        return json.loads((arguments.grammar_folder / f"{name}.grammar.json").read_text(encoding="utf-8"))

    core = load("spirv.core")
    supplement(core, FOLDER / "grammar_supplement.txt")
    tables = Tables(core, read_traits(FOLDER / "opcode_traits.txt"))
    for name, file in EXTENDED_SETS.items():
        tables.add_extended_set(name, load(f"extinst.{file}"))
    arguments.output.write_text("/* Generated by generate_grammar.py. */\n" + tables.as_c(), encoding="utf-8")


if __name__ == "__main__":
    main()
