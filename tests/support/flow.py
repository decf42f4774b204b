"""A function's control flow, and forward dataflow over it with Python integers as bit sets."""

from __future__ import annotations

from collections.abc import Callable

from support.spirv import Block, Function, Module


def successor_labels(module: Module, block: Block) -> list[int]:
    branch = next(inst for inst in reversed(block.instructions) if not inst.is_debug)
    if branch.op == "OpBranch":
        return branch.operands
    if branch.op == "OpBranchConditional":
        return branch.operands[1:3]
    if branch.op == "OpSwitch":
        selector_type = module.definitions[module.definitions[branch.operands[0]].type]
        literal_words = 2 if selector_type.operands[0] > 32 else 1
        return branch.operands[1::literal_words + 1]
    return []


class Flow:
    def __init__(self, module: Module, function: Function) -> None:
        by_label = {block.label: block for block in function.blocks}
        self.blocks = function.blocks
        self.successors = {block: [by_label[label] for label in successor_labels(module, block)]
                           for block in self.blocks}
        self._bit = {block: 1 << index for index, block in enumerate(self.blocks)}
        # A block dominates another unless some path gets there while avoiding it.
        self._avoidable = self.on_some_path((1 << len(self.blocks)) - 1, lambda block, bits: bits & ~self._bit[block])

    def on_some_path(self, initial: int, transfer: Callable[[Block, int], int]) -> dict[Block, int]:
        """For each reachable block, the bits that are set at its start along at least one path."""
        state = {block: initial for block in self.blocks[:1]}
        pending = set(state)
        while pending:
            for block in self.blocks:
                if block not in pending:
                    continue
                pending.remove(block)
                at_end = transfer(block, state[block])
                for successor in self.successors[block]:
                    if successor not in state or at_end & ~state[successor]:
                        state[successor] = state.get(successor, 0) | at_end
                        pending.add(successor)
        return state

    def is_reachable(self, block: Block) -> bool:
        return block in self._avoidable

    def strictly_dominates(self, above: Block, below: Block) -> bool:
        return not self._avoidable[below] & self._bit[above]
