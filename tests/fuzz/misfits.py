"""Modules in which one operand names the wrong sort of thing.

A random mutator takes hours to put, say, a type in the selector of a switch that has no cases. There are few enough
such combinations to try them all.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from support import spirv

# Longer lists only repeat their last operands.
MOST_WORDS = 8


class Combination(NamedTuple):
    op: str
    size: int
    place: int
    sort: str


def sort_of(inst: spirv.Instruction, module: spirv.Module) -> str:
    if not inst.type or inst.op == "OpFunction":
        return inst.op
    value_type = module.definitions.get(inst.type)
    return f"value of {value_type.op if value_type else 'no type'}"


def name_of(inst: spirv.Instruction) -> str:
    return f"{inst.op} {inst.operands[1]}" if inst.op == "OpExtInst" else inst.op


def replacements(module: spirv.Module, words: list[int]) -> Iterator[tuple[Combination, int, int]]:
    """Each word that may be an id, with the nearest earlier id of each sort to put there."""
    nearest: dict[str, int] = {}
    start = spirv.HEADER_WORDS
    for inst in module.instructions:
        size = min(words[start] >> 16, MOST_WORDS)
        stand_ins = {**nearest, "itself": inst.result} if inst.result else nearest
        for place in range(1, size):
            if words[start + place] != inst.result and words[start + place] in module.definitions:
                for sort, stand_in in stand_ins.items():
                    yield Combination(name_of(inst), size, place, sort), start + place, stand_in
        if inst.result:
            nearest[sort_of(inst, module)] = inst.result
        start += words[start] >> 16


def misfits(binaries: Iterable[bytes]) -> Iterator[tuple[Combination, bytes]]:
    """Each combination that the modules offer, once, in the smallest module that offers it."""
    tried: set[Combination] = set()
    for binary in sorted(binaries, key=len):
        words = spirv.read_words(binary)
        for combination, offset, stand_in in replacements(spirv.Module(binary), words):
            if combination not in tried:
                tried.add(combination)
                misfit = array("I", words)
                misfit[offset] = stand_in
                yield combination, misfit.tobytes()
