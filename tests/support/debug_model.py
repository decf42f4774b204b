"""Reads a module's NonSemantic debug info the way RenderDoc does: the scope and line in force at each instruction,
and the entries that map variables to values."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from support.spirv import Block, Function, Instruction, Module

GONE = 0
ENTRY_OPS = ("DebugValue", "DebugDeclare")

# The operand that names the enclosing scope. A function's scope has none: a callee does not see its caller's locals.
PARENT_OPERAND = {"DebugLocalVariable": 5, "DebugLexicalBlock": 3, "DebugLexicalBlockDiscriminator": 2}


class Violation(NamedTuple):
    rule: str
    position: int
    message: str


class Place(NamedTuple):
    """An instruction with the debug state in force there. Each id is 0 where there is none."""

    inst: Instruction
    block: Block
    scope: int
    inlined_at: int
    has_line: bool


class Part(NamedTuple):
    """A variable, or the member or element of it that `path` names. An index that is no constant is None."""

    variable: int
    path: tuple[int | None, ...]


class Mapping(NamedTuple):
    value: int = GONE
    is_memory: bool = False


def places(function: Function) -> Iterator[Place]:
    """A scope ends with its block, but a line leaks into the next one."""
    has_line = False
    for block in function.blocks:
        scope = inlined_at = 0
        for inst in block.instructions:
            if inst.op in ("DebugScope", "DebugNoScope"):
                scope, inlined_at = (inst.operands + [0, 0])[:2]
            elif inst.op in ("DebugLine", "DebugNoLine"):
                has_line = inst.op == "DebugLine"
            yield Place(inst, block, scope, inlined_at, has_line)


def parent_scope(module: Module, variable_or_scope: int) -> int:
    inst = module.definitions[variable_or_scope]
    return inst.operands[PARENT_OPERAND[inst.op]] if inst.op in PARENT_OPERAND else 0


def scope_chain(module: Module, scope: int) -> Iterator[int]:
    while scope:
        yield scope
        scope = parent_scope(module, scope)


def part_of(module: Module, entry: Instruction) -> Part:
    return Part(entry.operands[0], tuple(map(module.constant, entry.operands[3:])))


def mapping_of(module: Module, entry: Instruction) -> Mapping:
    value = module.definitions.get(entry.operands[1])
    if value is not None and value.op == "DebugInfoNone":
        return Mapping()
    return Mapping(entry.operands[1], entry.op == "DebugDeclare")


def describe(module: Module, part: Part) -> str:
    return "'" + module.name_of(part.variable) + "".join(f"[{index}]" for index in part.path) + "'"
