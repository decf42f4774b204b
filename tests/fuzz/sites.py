"""A random place in a module, at which a transformation is tried."""

from __future__ import annotations

import random
from collections.abc import Callable

from fuzz.assembly import Assembly, Block, Inst

LONGEST_ARRAY = 32  # a transformation may take a value apart, element by element


class Site:
    """Just before instruction `index` of a reachable block, between its phis and its merge or terminator.

    `defined` and `dominators` describe the module as it was when the site was chosen.
    """

    def __init__(self, module: Assembly, rng: random.Random) -> None:
        self.module, self.rng = module, rng
        self.function, = rng.choices(module.functions, [len(function.blocks) for function in module.functions])
        self.defined = module.definitions()
        self.dominators = self.function.dominators()
        self.reachable = [block for block in self.function.blocks if block.label in self.dominators]
        self.block = rng.choice(self.reachable)
        self.index = rng.randint(self.block.start, self.block.end)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def move_to(self, is_wanted: Callable[[Inst], object]) -> Inst | None:
        """Moves to just before one of the function's instructions, if any is wanted."""
        found = [(block, index) for block in self.reachable for index in range(block.start, len(block.insts))
                 if is_wanted(block.insts[index])]
        if not found:
            return None
        self.block, index = self.rng.choice(found)
        self.index = min(index, self.block.end)
        return self.block.insts[index]

    def insert(self, inst: Inst) -> str:
        self.block.insts.insert(self.index, inst)
        self.index += 1
        return inst.result

    def emit(self, op: str, result_type: str, *args: str) -> str:
        return self.insert(self.module.value(op, result_type, *args))

    def store(self, pointer: str, value: str) -> None:
        self.insert(Inst("OpStore", [pointer, value]))

    def variable(self, pointee: str, storage: str = "Function") -> str:
        self.index += storage == "Function" and self.block is self.function.blocks[0]
        return self.module.add_variable(self.function, storage, pointee)

    def split(self) -> Block:
        return self.module.split(self.function, self.block, self.index)

    def type_of(self, value: str) -> Inst | None:
        inst = self.defined.get(value)
        return self.defined.get(inst.type) if inst and inst.op != "OpFunction" else None

    def is_pointer(self, value: str) -> bool:
        found = self.type_of(value)
        return found is not None and found.op == "OpTypePointer"

    def is_data(self, value: str) -> bool:
        found = self.type_of(value)
        return found is not None and self.is_plain(found.result)

    def is_plain(self, type_id: str) -> bool:
        """Whether a type has a null constant, and its values can go anywhere. Not so one that is only for storage."""
        inst = self.defined[type_id]
        if inst.op in ("OpTypeInt", "OpTypeFloat"):
            return int(inst.args[0]) >= 32 or self.module.has(inst.op.removeprefix("OpType") + inst.args[0])
        if inst.op == "OpTypeStruct":
            return all(map(self.is_plain, set(inst.args)))
        if inst.op == "OpTypeArray" and int(self.defined[inst.args[1]].args[0]) > LONGEST_ARRAY:
            return False
        return inst.op == "OpTypeBool" or (inst.op in ("OpTypeVector", "OpTypeMatrix", "OpTypeArray")
                                           and self.is_plain(inst.args[0]))

    def is_decorated(self, inst: Inst) -> bool:
        return any(each.op == "OpDecorate" and each.args[0] == inst.result for each in self.module.annotations)

    def pointee(self, pointer: str) -> str:
        return self.defined[self.defined[pointer].type].args[1]

    def own_variables(self) -> list[Inst]:
        """The Function and Private variables of plain types."""
        return [inst for inst in self.module.globals + self.function.blocks[0].insts
                if inst.op == "OpVariable" and inst.args[0] in ("Function", "Private")
                and (inst.args[0] == "Function" or self._is_listed(inst.result))
                and self.is_plain(self.pointee(inst.result))]

    def _is_listed(self, variable: str) -> bool:
        return self.module.version < 4 or any(variable in inst.args for inst in self.module.preamble)

    def unknown_number(self) -> str:
        """A uint that no optimizer can know: the program's running sum."""
        module = self.module
        bound = {inst.args[0] for inst in module.annotations if inst.args[1:] == ["Binding", "0"]}
        results = next((inst for inst in module.globals if inst.result in bound and self._is_listed(inst.result)), None)
        if results is None:
            return module.number(self.rng.randrange(8))
        pointer_type = module.declare("OpTypePointer", results.args[0], module.int)
        pointer = self.emit("OpAccessChain", pointer_type, results.result, module.number(0))
        return self.emit("OpBitcast", module.uint, self.emit("OpLoad", module.int, pointer))

    def unknown_condition(self) -> str:
        return self.emit("OpULessThan", self.module.bool, self.unknown_number(), self.module.number(3))

    def condition(self, value: bool) -> str:
        """A constant, or something that always has this value and is harder to see through."""
        module = self.module
        if self.chance(0.4):
            return module.truth(value)
        number = self.unknown_number()
        # No square is 2, whatever is cut off at the top.
        square = self.emit("OpIMul", module.uint, number, number)
        return self.emit("OpINotEqual" if value else "OpIEqual", module.bool, square, module.number(2))
