#!/usr/bin/env python3
"""Writes the C tables of spirv/grammar.c from the SPIRV-Headers JSON grammar and opcode_traits.txt.

The tables hold offsets and no pointers, so that loading the program relocates nothing.
"""

from __future__ import annotations

import argparse
import json
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

Json = dict[str, Any]

MAY_DO_ANYTHING = ("reads", "writes", "convergent")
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


def value_of(enumerant: Json) -> int:
    return int(str(enumerant["value"]), 0)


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
        self._opcodes = ["{0}"]
        self._opcode_rows: dict[int, int] = {}
        self._enumerants: list[str] = []
        self._kinds: list[str] = []
        self._sets: list[str] = []
        for instruction in core["instructions"]:
            if instruction["opcode"] not in self._opcode_rows:
                self._opcode_rows[instruction["opcode"]] = len(self._opcodes)
                self._opcodes.append(self._opcode(instruction))
        for kind in enums:
            rows = [(value_of(each), each["enumerant"], each.get("parameters", [])) for each in kind["enumerants"]]
            self._kinds.append(self._enumeration(kind["kind"], rows))

    def add_extended_set(self, name: str, grammar: Json) -> None:
        rows = [(each["opcode"], each["opname"], each.get("operands", [])) for each in grammar["instructions"]]
        self._sets.append(self._enumeration(name, rows))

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

    def _opcode(self, instruction: Json) -> str:
        name, operands = instruction["opname"], instruction.get("operands", [])
        traits: tuple[str, ...] = MAY_DO_ANYTHING
        for pattern, listed in self._traits:
            if fnmatchcase(name, pattern):
                traits = listed
        for kind, trait in (("IdResultType", "has_type"), ("IdResult", "has_result")):
            if operands and operands[0]["kind"] == kind:
                traits, operands = (*traits, trait), operands[1:]
        bits = " | ".join("TRAIT_" + trait.upper() for trait in traits) or "0"
        return f"{{{self._name(name)}, {self._pattern(operands)}, {bits}}}"

    def _enumeration(self, name: str, rows: list[tuple[int, str, list[Json]]]) -> str:
        first = len(self._enumerants)
        distinct = {value: (spelling, operands) for value, spelling, operands in reversed(rows)}
        for value, (spelling, operands) in sorted(distinct.items()):
            self._enumerants.append(f"{{{value}U, {self._name(spelling)}, {self._pattern(operands)}}}")
        return f"{{{self._name(name)}, {first}, {len(distinct)}}}"

    def as_c(self) -> str:
        characters = [", ".join(map(str, name.encode() + b"\0")) for name in self._name_offsets]
        rows = [f"[{opcode}] = {row}" for opcode, row in self._opcode_rows.items()]
        arrays = {
            "static const char names": characters,
            "static const OperandPattern patterns": self._patterns,
            "const OpcodeInfo opcode_table": self._opcodes,
            "static const Enumerant enumerants": self._enumerants,
            "static const Enumeration operand_kinds": self._kinds,
            "static const Enumeration extended_sets": self._sets,
        }
        text = "".join(f"{head}[] = {{\n    " + ",\n    ".join(items) + "\n};\n" for head, items in arrays.items())
        return text + "const uint16_t opcode_rows[OPCODE_LIMIT] = {\n    " + ",\n    ".join(rows) + "\n};\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar_folder", type=Path)
    parser.add_argument("traits", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()

    def load(name: str) -> Any:
        return json.loads((arguments.grammar_folder / f"{name}.grammar.json").read_text(encoding="utf-8"))

    tables = Tables(load("spirv.core"), read_traits(arguments.traits))
    for name, file in EXTENDED_SETS.items():
        tables.add_extended_set(name, load(f"extinst.{file}"))
    arguments.output.write_text("/* Generated by generate_grammar.py. */\n" + tables.as_c(), encoding="utf-8")


if __name__ == "__main__":
    main()
