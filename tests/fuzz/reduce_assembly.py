"""Edits that make assembly smaller. They need not keep its meaning or validity: the shrinker tries each."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator

from fuzz.assembly import Assembly, Block, Function, Inst

EFFECTS = ("OpStore", "OpCopyMemory", "OpFunctionCall", "OpAtomicIAdd")


def _sweep(module: Assembly) -> None:
    """Removes blocks that cannot be reached, and then whatever has neither a use nor an effect."""
    for function in module.functions:
        kept, runs = function.dominators(structural=True), function.dominators()
        function.blocks = [block for block in function.blocks if block.label in kept]
        for block in function.blocks:
            sources = [each.label for each in function.predecessors(block)]
            for phi in block.phis:
                values = dict(zip(phi.args[1::2], phi.args[::2]))
                phi.args = [arg for label in sources for arg in (values[label], label)]
            if block.label not in runs:
                del block.insts[:block.end]
    defined = module.definitions()
    bodies = {function.header.result: function for function in module.functions}
    pending = [inst for inst in module.preamble if inst.op == "OpExtInstImport"]
    pending += [defined[inst.args[1]] for inst in module.preamble if inst.op == "OpEntryPoint"]
    pending += [defined[arg] for inst in module.preamble if inst.op == "OpExecutionModeId" for arg in inst.args[2:]]
    pending += [defined[inst.args[0]] for inst in module.annotations
                if "PassthroughNV" in inst.args and inst.args[0] in defined]
    live: set[Inst] = set()
    while pending:
        inst = pending.pop()
        if inst not in live:
            live.add(inst)
            pending += (defined[arg] for arg in (inst.type, *inst.args) if arg in defined)
            if body := bodies.get(inst.result):
                pending += body.parameters + [each for each in body.insts() if not each.result or each.op in EFFECTS]
    live.update(inst for inst in module.globals if inst.op == "OpTypeForwardPointer" and defined[inst.args[0]] in live)
    module.functions = [function for function in module.functions if function.header in live]
    for insts in (module.globals, *(block.insts for function in module.functions for block in function.blocks)):
        insts[:] = [inst for inst in insts if inst in live]
    for inst in module.preamble:
        inst.args = [arg for arg in inst.args if arg not in defined or defined[arg] in live]


def _substitute(function: Function, old: Inst, value: str) -> None:
    for block in function.blocks:
        block.insts = [inst for inst in block.insts if inst is not old]
    for inst in function.insts():
        inst.rename({old.result: value})


def _fold_branch(block: Block, target: str) -> None:
    block.insts[block.end + block.is_loop_header:] = [Inst("OpBranch", [target])]


def _absorb_successor(function: Function, block: Block, successor: Block) -> None:
    block.insts[-1:] = successor.insts
    function.blocks.remove(successor)
    for inst in function.insts():
        inst.rename({successor.label: block.label})


def _edits(module: Assembly) -> Iterator[Callable[[], None]]:
    """The boldest come first. Each must be run before the next is asked for."""
    defined = module.definitions()
    blocks = [(function, block) for function in module.functions for block in function.blocks]
    for _, block in blocks:
        for target in block.successors if block.terminator.op != "OpBranch" else ():
            yield lambda: _fold_branch(block, target)
    for function, block in reversed(blocks):
        for inst in reversed(block.insts[:block.end]):
            if not inst.type or defined[inst.type].op == "OpTypeVoid":
                yield lambda: _substitute(function, inst, "")
                continue
            if defined[inst.type].op != "OpTypePointer":
                yield lambda: _substitute(function, inst, module.null(inst.type))
            for arg in [arg for arg in inst.args[:2] if arg in defined and defined[arg].type == inst.type][:1]:
                yield lambda: _substitute(function, inst, arg)
    for function, block in blocks:
        if block.terminator.op == "OpBranch" and not block.merge:
            successor = function.block(block.successors[0])
            if len(function.predecessors(successor)) == 1 and not successor.phis:
                yield lambda: _absorb_successor(function, block, successor)


def smaller(module: Assembly, number: int) -> Assembly | None:
    """A copy with edit `number` made, or None if there are not that many."""
    edited = copy.deepcopy(module)
    for index, edit in enumerate(_edits(edited)):
        if index == number:
            edit()
            _sweep(edited)
            return edited
    return None
