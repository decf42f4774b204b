"""A small reader of SPIR-V binaries. It shares no code with the optimizer, whose output it is there to judge."""

from __future__ import annotations

import functools
import json
from array import array
from dataclasses import dataclass, field
from typing import NamedTuple

from support import tools

MAGIC = 0x07230203
HEADER_WORDS = 5
SHADER_DEBUG_INFO = "NonSemantic.Shader.DebugInfo."
DEBUG_SETS = (SHADER_DEBUG_INFO, "OpenCL.DebugInfo.100", "DebugInfo")


class Layout(NamedTuple):
    name: str
    has_type: bool
    has_result: bool


@functools.cache
def core_layouts() -> dict[int, Layout]:
    layouts: dict[int, Layout] = {}
    for entry in json.loads(tools.core_grammar().read_text())["instructions"]:
        kinds = [operand["kind"] for operand in entry.get("operands", [])]
        layouts.setdefault(entry["opcode"], Layout(entry["opname"], "IdResultType" in kinds, "IdResult" in kinds))
    return layouts


@functools.cache
def debug_names() -> dict[int, str]:
    """OpenCL.DebugInfo.100 gives its instructions the same numbers, so one table serves both dialects."""
    grammar = tools.core_grammar().with_name("extinst.nonsemantic.shader.debuginfo.100.grammar.json")
    return {entry["opcode"]: entry["opname"] for entry in json.loads(grammar.read_text())["instructions"]}


@dataclass(eq=False, slots=True)
class Instruction:
    """`op` is a name such as "OpLoad". An instruction of a debug set goes by its own name, such as "DebugValue", and
    its `operands` start after the set and the number. `type` and `result` are 0 where there is none."""

    position: int
    op: str
    type: int
    result: int
    operands: list[int]

    @property
    def is_debug(self) -> bool:
        return self.op.startswith("Debug") or self.op in ("OpLine", "OpNoLine")

    def string(self, first_operand: int = 0) -> str:
        data = b"".join(word.to_bytes(4, "little") for word in self.operands[first_operand:])
        return data.partition(b"\0")[0].decode(errors="replace")


@dataclass(eq=False)
class Block:
    label: int
    instructions: list[Instruction] = field(default_factory=list)


@dataclass(eq=False)
class Function:
    result: int
    parameters: list[Instruction] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)


def swap_bytes(binary: bytes) -> bytes:
    """The same module in the other byte order."""
    words = array("I", binary)
    words.byteswap()
    return words.tobytes()


def read_words(binary: bytes) -> list[int]:
    if len(binary) >= 4 * HEADER_WORDS and len(binary) % 4 == 0:
        words = array("I", binary)
        if words[0] != MAGIC:
            words.byteswap()
        if words[0] == MAGIC:
            return words.tolist()
    raise ValueError("not a SPIR-V module")


class Module:
    def __init__(self, binary: bytes) -> None:
        self.instructions: list[Instruction] = []
        self.definitions: dict[int, Instruction] = {}
        self.imports: dict[int, str] = {}
        self.functions: list[Function] = []
        self._decode(read_words(binary))
        self._group_functions()

    def all(self, *ops: str) -> list[Instruction]:
        return [inst for inst in self.instructions if inst.op in ops]

    def constant(self, result: int) -> int | None:
        """The low word of a scalar constant, or None if the id is something else."""
        inst = self.definitions.get(result)
        if inst is None or inst.op not in ("OpConstant", "OpConstantNull"):
            return None
        return inst.operands[0] if inst.operands else 0

    def name_of(self, debug_entity: int) -> str:
        """The source name of a debug variable, function or type."""
        return self.definitions[self.definitions[debug_entity].operands[0]].string()

    def real_instruction_count(self) -> int:
        """The instructions from each OpFunction to its OpFunctionEnd, less the debug ones."""
        return sum(2 + len(function.parameters) + len(function.blocks)
                   + sum(not inst.is_debug for block in function.blocks for inst in block.instructions)
                   for function in self.functions)

    def _decode(self, words: list[int]) -> None:
        layouts = core_layouts()
        offset = HEADER_WORDS
        while offset < len(words):
            length, opcode = divmod(words[offset], 1 << 16)
            op, has_type, has_result = layouts.get(opcode) or Layout(f"Op{opcode}", False, False)
            if length < 1 + has_type + has_result or offset + length > len(words):
                raise ValueError(f"the instruction at word {offset} is cut short")
            operands = words[offset + 1 + has_type + has_result:offset + length]
            if op in ("OpExtInst", "OpExtInstWithForwardRefsKHR") and self.imports[operands[0]].startswith(DEBUG_SETS):
                op, operands = debug_names().get(operands[1], f"Debug{operands[1]}"), operands[2:]
            inst = Instruction(len(self.instructions), op, words[offset + 1] if has_type else 0,
                               words[offset + 1 + has_type] if has_result else 0, operands)
            self.instructions.append(inst)
            if has_result:
                self.definitions[inst.result] = inst
            if op == "OpExtInstImport":
                self.imports[inst.result] = inst.string()
            offset += length

    def _group_functions(self) -> None:
        function = None
        for inst in self.instructions:
            if inst.op == "OpFunction":
                function = Function(inst.result)
                self.functions.append(function)
            elif function is None or inst.op == "OpFunctionEnd":
                function = None
            elif inst.op == "OpFunctionParameter":
                function.parameters.append(inst)
            elif inst.op == "OpLabel":
                function.blocks.append(Block(inst.result))
            elif function.blocks:
                function.blocks[-1].instructions.append(inst)
