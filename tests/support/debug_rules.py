#!/usr/bin/env python3
"""Checks modules against what RenderDoc and the validation layers need from debug info.

docs/internals/testing.md lists the rules. The input must be valid SPIR-V.
"""

from __future__ import annotations

import argparse
import functools
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, takewhile
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])

from support.debug_model import ENTRY_OPS, Part, Place, Violation, describe, parent_scope, part_of, places
from support.debug_state import StateChecker
from support.flow import Flow
from support.spirv import SHADER_DEBUG_INFO, Function, Instruction, Module

DEREF = 0
STATIC_MEMBER = 1 << 9
LAST_INSTRUCTION_OF_100 = 108
TYPE_BASIC_OPERANDS_OF_100 = 4


def check(binary: bytes, original: bytes | None = None) -> list[Violation]:
    """What is wrong with a module. Given the module that it was made from, also what it must not have lost."""
    module = Module(binary)
    found = [violation for function in module.functions for violation in check_phi_order(function)]
    # RenderDoc reads no other dialect, so the remaining rules do not apply to them.
    if uses_shader_debug_info(module):
        found += [*check_import(module), *check_sources(module), *check_lines(module), *check_granularity(module)]
        state = StateChecker(module)
        for function in module.functions:
            flow = Flow(module, function)
            found += [*check_prologue(function), *check_block_starts(function, flow),
                      *check_entries(module, function, flow), *state.check(function, flow)]
    if original is not None:
        found += check_sources_kept(module, read_original(original))
    return sorted(found, key=lambda violation: violation.position)


@functools.lru_cache(maxsize=2)
def read_original(binary: bytes) -> Module:
    """Many outputs in a row come from one input."""
    return Module(binary)


def format_violation(violation: Violation) -> str:
    return f"instruction {violation.position}: {violation.message} [{violation.rule}]"


def uses_shader_debug_info(module: Module) -> bool:
    return any(name.startswith(SHADER_DEBUG_INFO) for name in module.imports.values())


def is_newer_than_100(inst: Instruction) -> bool:
    number = inst.op.removeprefix("Debug")
    if number.isdigit():
        return int(number) > LAST_INSTRUCTION_OF_100
    return inst.op == "DebugTypeBasic" and len(inst.operands) > TYPE_BASIC_OPERANDS_OF_100


def check_import(module: Module) -> Iterator[Violation]:
    for inst in module.all("OpExtInstImport"):
        name = inst.string()
        if name.startswith(SHADER_DEBUG_INFO) and name != f"{SHADER_DEBUG_INFO}100":
            if not any(map(is_newer_than_100, module.instructions)):
                yield Violation("import-100", inst.position, f"{name} is imported where .100 would do")


def check_phi_order(function: Function) -> Iterator[Violation]:
    for block in function.blocks:
        earlier: set[int] = set()
        for phi in (inst for inst in block.instructions if inst.op == "OpPhi"):
            for value in earlier.intersection(phi.operands[::2]):
                yield Violation("phi-order", phi.position, f"%{phi.result} reads %{value}, an earlier phi of its block")
            earlier.add(phi.result)


def check_sources(module: Module) -> Iterator[Violation]:
    for before, inst in pairwise(module.instructions):
        if inst.op == "DebugSourceContinued" and before.op not in ("DebugSource", "DebugSourceContinued"):
            yield Violation("source-order", inst.position, "DebugSourceContinued does not follow its source directly")


def check_sources_kept(module: Module, original: Module) -> Iterator[Violation]:
    def strings(owner: Module, *ops: str) -> list[list[str]]:
        # Version 100 of the set has no room for DebugEntryPoint's fifth operand, the working directory.
        operands = ([owner.definitions[operand] for operand in inst.operands[:4]] for inst in owner.all(*ops))
        return [[operand.string() for operand in each if operand.op == "OpString"] for each in operands]

    if uses_shader_debug_info(original):
        for ops in (("DebugSource", "DebugSourceContinued"), ("DebugEntryPoint",)):
            if strings(module, *ops) != strings(original, *ops):
                yield Violation("sources-kept", 0, f"a {ops[0]} of the input is lost, changed or out of order")


def check_lines(module: Module) -> Iterator[Violation]:
    for line in module.all("DebugLine"):
        if any(module.definitions[operand].op != "OpConstant" for operand in line.operands[1:]):
            yield Violation("line-operands", line.position, "a line or column is not an OpConstant")


def check_granularity(module: Module) -> Iterator[Violation]:
    first_entries = {part_of(module, entry): entry for entry in reversed(module.all(*ENTRY_OPS))}
    for part, entry in first_entries.items():
        for whole in (Part(part.variable, part.path[:length]) for length in range(len(part.path))):
            if whole in first_entries:
                yield Violation("granularity", entry.position,
                                f"{describe(module, part)} overlaps the entries of {describe(module, whole)}")


def check_prologue(function: Function) -> Iterator[Violation]:
    for block in function.blocks[:1]:
        end = max((inst.position for inst in block.instructions if inst.op == "OpVariable"), default=0)
        for inst in block.instructions:
            if inst.position < end and inst.op.startswith("Debug"):
                yield Violation("variables-first", inst.position, f"{inst.op} stands before an OpVariable")


def check_block_starts(function: Function, flow: Flow) -> Iterator[Violation]:
    ops = {inst.op for block in function.blocks for inst in block.instructions}
    if ops.isdisjoint(("DebugScope", "DebugLine", "DebugFunctionDefinition")):
        return
    for block in filter(flow.is_reachable, function.blocks):
        prologue = [i for i, inst in enumerate(block.instructions) if inst.op in ("OpPhi", "OpVariable")]
        rest = block.instructions[prologue[-1] + 1:] if prologue else block.instructions
        opening = {inst.op for inst in takewhile(lambda inst: inst.is_debug, rest)}
        if "DebugScope" not in opening:
            yield Violation("block-scope", rest[0].position, f"block %{block.label} starts without a DebugScope")
        if opening.isdisjoint(("DebugLine", "DebugNoLine")):
            yield Violation("block-line", rest[0].position, f"block %{block.label} inherits the line above it")


def check_entries(module: Module, function: Function, flow: Flow) -> Iterator[Violation]:
    homes = {inst.result: block for block in function.blocks for inst in block.instructions}
    parameters = {parameter.result for parameter in function.parameters}
    end_of_globals = module.definitions[module.functions[0].result].position

    def is_available(value: Instruction, place: Place) -> bool:
        home = homes.get(value.result)
        if home is None:
            return value.position < end_of_globals or value.result in parameters
        if home is place.block or not flow.is_reachable(place.block):
            return value.position < place.inst.position
        return flow.strictly_dominates(home, place.block)

    def faults(place: Place) -> Iterator[tuple[str, str]]:
        variable, value_id, expression = place.inst.operands[:3]
        if not place.scope:
            yield "entry-without-scope", "has no scope open"
        elif place.scope != parent_scope(module, variable):
            yield "entry-scope", "is not under the scope that declares the variable"
        if place.has_line:
            yield "entry-line", "has a line, which makes it a place to stop"
        value = module.definitions.get(value_id)
        if value is None or not is_available(value, place):
            yield "value-dominates", f"names %{value_id}, which does not dominate it"
        elif has_undefined_part(module, value):
            yield "value-undefined", f"names %{value_id}, which is undefined in whole or in part"
        operations = (module.definitions[operation] for operation in module.definitions[expression].operands)
        if any(module.constant(operation.operands[0]) != DEREF for operation in operations):
            yield "expression", "has an operation other than Deref"
        part = part_of(module, place.inst)
        if None in part.path:
            yield "index-constant", "has an index that is not a constant"
        elif not is_in_range(module, part):
            yield "index-range", "has an index outside the variable's type"

    for place in places(function):
        if place.inst.op in ENTRY_OPS:
            for rule, fault in faults(place):
                name = describe(module, part_of(module, place.inst))
                yield Violation(rule, place.inst.position, f"the {place.inst.op} of {name} {fault}")


def member_types(module: Module, type_id: int) -> list[int]:
    """The type of each member, element or component of a real type."""
    inst = module.definitions[type_id]
    if inst.op in ("OpTypeVector", "OpTypeMatrix"):
        return inst.operands[:1] * inst.operands[1]
    if inst.op == "OpTypeArray":
        return inst.operands[:1] * (module.constant(inst.operands[1]) or 0)
    return inst.operands if inst.op == "OpTypeStruct" else []


def has_undefined_part(module: Module, value: Instruction) -> bool:
    overwritten: set[tuple[int, ...]] = set()

    def is_overwritten(path: tuple[int, ...], type_id: int) -> bool:
        members = member_types(module, type_id)
        return path in overwritten or (
            bool(members) and all(is_overwritten((*path, index), member) for index, member in enumerate(members)))

    while value.op in ("OpCompositeInsert", "OpCopyObject"):
        if value.op == "OpCompositeInsert":
            path = tuple(value.operands[2:])
            if path not in overwritten and has_undefined_part(module, module.definitions[value.operands[0]]):
                return True
            overwritten.add(path)
        value = module.definitions[value.operands[value.op == "OpCompositeInsert"]]
    if value.op in ("OpCompositeConstruct", "OpConstantComposite"):
        # A vector's operands may be shorter vectors, and then their places are not its components'.
        is_one_each = len(value.operands) == len(member_types(module, value.type))
        kept = {member for index, member in enumerate(value.operands)
                if not (is_one_each and is_overwritten((index,), module.definitions[member].type))}
        undefined = any(has_undefined_part(module, module.definitions[member]) for member in kept)
    else:
        undefined = value.op == "OpUndef"
    return undefined and not is_overwritten((), value.type)


def is_in_range(module: Module, part: Part) -> bool:
    """Follows the index path through the variable's debug type. A length that is not stated admits any index."""
    path = [index or 0 for index in part.path]
    debug_type = module.definitions[module.definitions[part.variable].operands[1]]
    while path:
        operands = debug_type.operands
        if debug_type.op in ("DebugTypeArray", "DebugTypeVector", "DebugTypeMatrix"):
            lengths = operands[1:] if debug_type.op == "DebugTypeArray" else operands[1:2]
            if any(index >= (module.constant(length) or index + 1) for index, length in zip(path, lengths)):
                return False
            inner, path = operands[0], path[len(lengths):]
        elif debug_type.op == "DebugTypeComposite":
            members = [member for member in map(module.definitions.__getitem__, operands[9:])
                       if member.op == "DebugTypeMember"
                       and not (module.constant(member.operands[7]) or 0) & STATIC_MEMBER]
            if path[0] >= len(members):
                return False
            inner, path = members[path[0]].operands[1], path[1:]
        elif debug_type.op in ("DebugTypeQualifier", "DebugTypePointer", "DebugTypeTemplate", "DebugTypedef"):
            inner = operands[debug_type.op == "DebugTypedef"]
        else:
            return False
        debug_type = module.definitions[inner]
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="FILE_OR_FOLDER")
    parser.add_argument("--limit", type=int, default=5, help="findings to print for each module (default 5)")
    arguments = parser.parse_args()
    files = [file for path in arguments.paths for file in (sorted(path.rglob("*.spv")) if path.is_dir() else [path])]
    modules_by_rule: Counter[str] = Counter()
    failed = 0
    for file in files:
        try:
            violations = check(file.read_bytes())
        except (OSError, ValueError, LookupError) as error:
            violations = [Violation("unreadable", 0, f"cannot be read as valid SPIR-V: {error!r}")]
        for violation in violations[:arguments.limit]:
            print(f"{file}: {format_violation(violation)}")
        modules_by_rule.update({violation.rule for violation in violations})
        failed += bool(violations)
    for rule, count in modules_by_rule.most_common():
        print(f"{rule}: {count} modules")
    print(f"{len(files) - failed} passed, {failed} failed")
    return 0 if files and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
