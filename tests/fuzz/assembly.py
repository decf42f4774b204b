"""A module that can be edited, held as the tokens of its assembly text. It has no debug info but names."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from fuzz import toolchain
from support import spirv

PREAMBLE = ("OpCapability", "OpExtension", "OpExtInstImport", "OpMemoryModel", "OpEntryPoint", "OpExecutionMode",
            "OpExecutionModeId")
ANNOTATIONS = ("OpName", "OpDecorate", "OpMemberDecorate")
DROPPED = ("OpSource", "OpSourceExtension", "OpMemberName", "OpModuleProcessed")
SCALARS = (("OpTypeVoid",), ("OpTypeBool",), ("OpTypeInt", "32", "0"), ("OpTypeInt", "32", "1"))


@functools.cache
def _typed_ops() -> frozenset[str]:
    return frozenset(layout.name for layout in spirv.core_layouts().values() if layout.has_type)


def is_id(token: str) -> bool:
    return token.startswith("%")


@dataclass(eq=False)
class Inst:
    """`type` and `result` are empty where there is none."""

    op: str
    args: list[str] = field(default_factory=list)
    type: str = ""
    result: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.result and f"{self.result} =", self.op, self.type, *self.args)))

    def rename(self, names: dict[str, str]) -> None:
        self.args = [names.get(arg, arg) for arg in self.args]


@dataclass(eq=False)
class Block:
    label: str
    insts: list[Inst] = field(default_factory=list)

    @property
    def terminator(self) -> Inst:
        return self.insts[-1]

    @property
    def merge(self) -> Inst | None:
        return next((inst for inst in self.insts[-2:] if inst.op.endswith("Merge")), None)

    @property
    def is_loop_header(self) -> bool:
        return self.merge is not None and self.merge.op == "OpLoopMerge"

    @property
    def phis(self) -> list[Inst]:
        return [inst for inst in self.insts if inst.op == "OpPhi"]

    @property
    def start(self) -> int:
        """The first index after phis and variables."""
        return sum(inst.op in ("OpPhi", "OpVariable") for inst in self.insts)

    @property
    def end(self) -> int:
        """The index of the merge instruction, or else of the terminator."""
        return len(self.insts) - 1 - (self.merge is not None)

    @property
    def successors(self) -> list[str]:
        last = self.terminator
        targets = {"OpBranch": last.args, "OpBranchConditional": last.args[1:], "OpSwitch": last.args[1:]}
        return list(dict.fromkeys(filter(is_id, targets.get(last.op, ()))))

    @property
    def structural_successors(self) -> list[str]:
        return self.successors + (list(filter(is_id, self.merge.args)) if self.merge else [])


@dataclass(eq=False)
class Function:
    header: Inst
    parameters: list[Inst] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)

    def block(self, label: str) -> Block:
        return next(block for block in self.blocks if block.label == label)

    def predecessors(self, block: Block) -> list[Block]:
        return [each for each in self.blocks if block.label in each.successors]

    def insts(self) -> Iterator[Inst]:
        return (inst for block in self.blocks for inst in block.insts)

    def dominators(self, structural: bool = False) -> dict[str, set[str]]:
        """For each reachable block, the blocks that dominate it, itself among them."""
        edges = {block.label: block.structural_successors if structural else block.successors for block in self.blocks}
        pending = [self.blocks[0].label]
        found = {pending[0]: {pending[0]}}
        while pending:
            source = pending.pop()
            for target in edges[source]:
                narrowed = (found[source] & found.get(target, found[source])) | {target}
                if narrowed != found.get(target):
                    found[target] = narrowed
                    pending.append(target)
        return found


class Assembly:
    def __init__(self, binary: bytes, target_env: str) -> None:
        self.target_env = target_env
        self.version = spirv.read_words(binary)[1] >> 8 & 0xFF  # the minor one
        self.preamble: list[Inst] = []
        self.annotations: list[Inst] = []
        self.globals: list[Inst] = []
        self.functions: list[Function] = []
        self._bound = spirv.read_words(binary)[3]
        for line in toolchain.disassemble(binary, target_env).splitlines():
            self._add(re.findall(r'"[^"]*"|\S+', line))
        self.void, self.bool, self.uint, self.int = scalars = [self.declare(*each) for each in SCALARS]
        self.globals.sort(key=lambda inst: inst.result not in scalars)

    def _add(self, tokens: list[str]) -> None:
        result, (op, *args) = (tokens[0], tokens[2:]) if is_id(tokens[0]) else ("", tokens)
        inst = Inst(op, args[1:], args[0], result) if op in _typed_ops() else Inst(op, args, "", result)
        if op == "OpFunction":
            self.functions.append(Function(inst))
        elif op == "OpFunctionParameter":
            self.functions[-1].parameters.append(inst)
        elif op == "OpLabel":
            self.functions[-1].blocks.append(Block(result))
        elif self.functions:
            self.functions[-1].blocks[-1].insts += [inst] * (op != "OpFunctionEnd")
        elif op not in DROPPED:
            (self.preamble if op in PREAMBLE else self.annotations if op in ANNOTATIONS else self.globals).append(inst)

    def insts(self) -> Iterator[Inst]:
        """All but the annotations and labels."""
        yield from self.preamble + self.globals
        for function in self.functions:
            yield from (function.header, *function.parameters, *function.insts())

    def definitions(self) -> dict[str, Inst]:
        return {inst.result: inst for inst in self.insts() if inst.result}

    def text(self) -> str:
        defined = self.definitions()
        lines: list[object] = [*self.preamble, *(inst for inst in self.annotations if inst.args[0] in defined),
                               *self.globals]
        for function in self.functions:
            lines += [function.header, *function.parameters]
            for block in function.blocks:
                lines += [f"{block.label} = OpLabel", *block.insts]
            lines.append("OpFunctionEnd")
        return "".join(f"{line}\n" for line in lines)

    def binary(self) -> bytes:
        return toolchain.assemble(self.text(), self.target_env)

    def new_id(self) -> str:
        self._bound += 1
        return f"%{self._bound - 1}"

    def value(self, op: str, result_type: str, *args: str) -> Inst:
        """A new instruction, which the caller places."""
        return Inst(op, list(args), result_type, self.new_id())

    def declare(self, op: str, *args: str, result_type: str = "") -> str:
        """Finds or adds a type or a constant. A struct that has decorations is not found."""
        decorated = {inst.args[0] for inst in self.annotations if inst.op != "OpName"}
        for inst in self.globals:
            if (inst.op, inst.type, inst.args) == (op, result_type, list(args)) and inst.result not in decorated:
                return inst.result
        self.globals.append(self.value(op, result_type, *args))
        return self.globals[-1].result

    def number(self, number: int, result_type: str = "") -> str:
        return self.declare("OpConstant", str(number), result_type=result_type or self.uint)

    def truth(self, value: bool) -> str:
        return self.declare(f"OpConstant{value}", result_type=self.bool)

    def null(self, result_type: str) -> str:
        return self.declare("OpConstantNull", result_type=result_type)

    def require(self, op: str, name: str) -> None:
        """Declares a capability or an extension."""
        if not any((inst.op, inst.args) == (op, [name]) for inst in self.preamble):
            self.preamble.insert(sum(inst.op == "OpCapability" for inst in self.preamble), Inst(op, [name]))

    def has(self, word: str) -> bool:
        """Whether a capability or an execution mode is declared."""
        return any(word in inst.args for inst in self.preamble)

    def glsl(self) -> str:
        wanted = ['"GLSL.std.450"']
        if not any(inst.args == wanted for inst in self.preamble):
            position = [inst.op for inst in self.preamble].index("OpMemoryModel")
            self.preamble.insert(position, Inst("OpExtInstImport", wanted, "", self.new_id()))
        return next(inst.result for inst in self.preamble if inst.args == wanted)

    def add_variable(self, function: Function, storage: str, pointee: str) -> str:
        """A Function variable, or a Private one."""
        variable = self.value("OpVariable", self.declare("OpTypePointer", storage, pointee), storage)
        if storage == "Function":
            function.blocks[0].insts.insert(0, variable)
            return variable.result
        self.globals.append(variable)
        for inst in self.preamble:
            if inst.op == "OpEntryPoint" and self.version >= 4:
                inst.args.append(variable.result)
        return variable.result

    def split(self, function: Function, block: Block, index: int) -> Block:
        """Moves the instructions from `index` on to a new block, which the old one branches to."""
        head, tail = block.insts[:index], Block(self.new_id(), block.insts[index:])
        # A sampled image has to be made in the block that uses it.
        tail.insts[:0] = [inst for inst in head
                          if inst.op == "OpSampledImage" and any(inst.result in user.args for user in tail.insts)]
        block.insts[:] = [*(inst for inst in head if inst not in tail.insts), Inst("OpBranch", [tail.label])]
        for label in tail.successors:
            for phi in function.block(label).phis:
                phi.rename({block.label: tail.label})
        function.blocks.insert(function.blocks.index(block) + 1, tail)
        return tail
