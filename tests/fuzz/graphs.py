"""Small control-flow graphs of any shape, valid or not, as modules.

Compilers and the transformations build only the shapes that their authors thought of. Here edges and merge instructions
point anywhere, and the validators say which graphs are worth breeding from.
"""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from support import preludes

TARGET_ENV = "vulkan1.1"
DECLARATIONS = (preludes.FOLDER / "compute.inc").read_text()
# A conditional branch asks whether the first is less, and a switch selects by the first. The counter grows as blocks
# run, so that some loops end.
CONDITIONS = (("%u1", "%u2"), ("%u0", "%u0"), ("%argument", "%u3"), ("counter", "%u5"), ("%u4", "counter"),
              ("counter", "%argument"))
# Some passes leave it to others to fold a comparison.
CONSTANT_TESTS = {("%u1", "%u2"): "%true", ("%u0", "%u0"): "%false"}
TARGET_COUNTS = {"OpBranch": (1,), "OpBranchConditional": (2,), "OpSwitch": (1, 2, 3), "OpReturnValue": (0,),
                 "OpUnreachable": (0,)}
STEPS = 4
LONGEST_RUN = 200
CALL = """%result = OpFunctionCall %uint %graph %input
          OpStore %first %result"""
LOOP = """OpBranch %header
%header = OpLabel
          OpLoopMerge %done %next None
          OpBranch %body
  %body = OpLabel
          {body}
          OpBranch %next
  %next = OpLabel
          {next}
 %again = OpULessThan %bool %result %u0
          OpBranchConditional %again %header %done
  %done = OpLabel"""
CALLERS = (CALL, CALL, LOOP.format(body=CALL, next=""), LOOP.format(body="", next=CALL))
START = """%main = OpFunction %void None %fn_void
          %entry = OpLabel
          %first = OpAccessChain %ptr_word %data %u0
          %input = OpLoad %uint %first
                   {caller}
                   OpReturn
                   OpFunctionEnd
          %graph = OpFunction %uint None %fn_uint
       %argument = OpFunctionParameter %uint
          %start = OpLabel
        %counter = OpVariable %ptr_uint Function %u0
         %second = OpAccessChain %ptr_word %data %u1
                   OpBranch %b0"""


class Block(NamedTuple):
    """Blocks name each other by their places in the graph."""

    op: str
    targets: tuple[int, ...] = ()
    merge: int | None = None
    continue_target: int | None = None
    condition: int = 0
    step: int = 0  # what it adds to the counter

    def named(self) -> list[int]:
        return [place for place in (self.merge, self.continue_target, *reversed(self.targets)) if place is not None]


Graph = tuple[Block, ...]

SMALLEST: Graph = (Block("OpReturnValue"),)


def shape(graph: Graph) -> Graph:
    return tuple(block._replace(condition=0, step=0) for block in graph)


def reached(graph: Graph) -> list[int]:
    """In an order that SPIR-V allows."""
    seen: set[int] = set()

    def post_order(place: int) -> Iterator[int]:
        if place not in seen:
            seen.add(place)
            for other in graph[place].named():
                yield from post_order(other)
            yield place

    return list(post_order(0))[::-1]


def returns(graph: Graph, argument: int) -> bool:
    """The oracle takes a second to give up on a loop that never ends."""
    values = {f"%u{number}": number for number in range(6)} | {"%argument": argument, "counter": 0}
    block = graph[0]
    for _ in range(LONGEST_RUN):
        if not block.targets:
            break
        values["counter"] += block.step
        first, second = (values[name] for name in CONDITIONS[block.condition])
        slot = first >= second if block.op == "OpBranchConditional" else first
        block = graph[block.targets[slot if slot < len(block.targets) else 0]]
    return block.op == "OpReturnValue"


def block_lines(block: Block, place: int) -> Iterator[str]:
    count = f"%count{place}"
    yield f"%b{place} = OpLabel"
    if block.step:
        yield f"%old{place} = OpLoad %uint %counter"
        yield f"{count} = OpIAdd %uint %old{place} %u{block.step}"
        yield f"OpStore %counter {count}"
    else:
        yield f"{count} = OpLoad %uint %counter"
    if block.step == STEPS - 1:
        yield f"OpStore %second {count}"
    operands = [f"%b{target}" for target in block.targets]
    first, second = (count if name == "counter" else name for name in CONDITIONS[block.condition])
    if block.op == "OpBranchConditional":
        yield f"%test{place} = OpULessThan %bool {first} {second}"
        operands.insert(0, CONSTANT_TESTS.get((first, second), f"%test{place}"))
    elif block.op == "OpSwitch":
        cases = (f"{value} {label}" for value, label in enumerate(operands[1:], start=1))
        operands = [first, operands[0], *cases]
    elif block.op == "OpReturnValue":
        operands = [count]
    if block.merge is not None and block.continue_target is not None:
        yield f"OpLoopMerge %b{block.merge} %b{block.continue_target} {'Unroll' if place % 2 else 'None'}"
    elif block.merge is not None:
        yield f"OpSelectionMerge %b{block.merge} None"
    yield " ".join([block.op, *operands])


def text(graph: Graph) -> str:
    """What follows DECLARATIONS in the module."""
    caller = CALLERS[sum(block.condition for block in graph) % len(CALLERS)]
    places = dict.fromkeys([*reached(graph), *range(len(graph))])
    lines = (line for place in places for line in block_lines(graph[place], place))
    return "\n".join([START.format(caller=caller), *lines, "OpFunctionEnd"])


class Mutation:
    """Each method changes the block at `place`."""

    def __init__(self, graph: Graph, rng: Random) -> None:
        self.blocks, self.rng = list(graph), rng
        self.place = self.anywhere()
        self.block = graph[self.place]

    def anywhere(self) -> int:
        return self.rng.randrange(len(self.blocks))

    def fresh(self, op: str, *targets: int, merge: int | None = None, continue_target: int | None = None) -> Block:
        return Block(op, targets, merge, continue_target, self.rng.randrange(len(CONDITIONS)),
                     self.rng.randrange(STEPS))

    def add(self, block: Block) -> int:
        self.blocks.append(block)
        return len(self.blocks) - 1

    def with_target(self, slot: int, target: int) -> Block:
        targets = self.block.targets
        return self.block._replace(targets=(*targets[:slot], target, *targets[slot + 1:]))

    def move_edge(self) -> Block:
        targets = self.block.targets
        return self.with_target(self.rng.randrange(len(targets)), self.anywhere()) if targets else self.block

    def split_edge(self) -> Block:
        if not self.block.targets:
            return self.block
        slot = self.rng.randrange(len(self.block.targets))
        return self.with_target(slot, self.add(self.fresh("OpBranch", self.block.targets[slot])))

    def change_branch(self) -> Block:
        op = self.rng.choice([*TARGET_COUNTS, "OpBranch", "OpBranchConditional", "OpBranchConditional"])
        count = self.rng.choice(TARGET_COUNTS[op])
        targets = [*self.block.targets, *(self.anywhere() for _ in range(count))][:count]
        return self.block._replace(op=op, targets=tuple(self.rng.sample(targets, count)))

    def change_merge(self) -> Block:
        merge, continue_target = (self.rng.choice([None, old, self.anywhere()])
                                  for old in (self.block.merge, self.block.continue_target))
        return self.block._replace(merge=merge, continue_target=None if merge is None else continue_target)

    def change_code(self) -> Block:
        block = self.block
        return self.fresh(block.op, *block.targets, merge=block.merge, continue_target=block.continue_target)

    def start_with_block(self) -> Block:
        return self.fresh("OpBranch", self.add(self.block))

    def start_with_selection(self) -> Block:
        merge = self.add(self.block)
        targets = self.rng.sample([merge, self.add(self.fresh("OpBranch", merge))], 2)
        return self.fresh(self.rng.choice(["OpBranchConditional", "OpBranchConditional", "OpSwitch"]), *targets,
                          merge=merge)

    def start_with_loop(self) -> Block:
        merge, latch = self.add(self.block), self.add(self.fresh("OpBranch", self.place))
        body = self.add(self.fresh("OpBranch", latch))
        return self.fresh("OpBranchConditional", body, merge, merge=merge, continue_target=latch)


CHANGES = (Mutation.move_edge, Mutation.move_edge, Mutation.split_edge, Mutation.change_branch, Mutation.change_merge,
           Mutation.change_code, Mutation.start_with_block, Mutation.start_with_selection, Mutation.start_with_loop)


def without(graph: Graph, gone: int, heir: int) -> Graph:
    def renumbered(place: int) -> int:
        place = heir if place == gone else place
        return place - (place > gone)

    return tuple(block._replace(targets=tuple(map(renumbered, block.targets)),
                                merge=block.merge and renumbered(block.merge),
                                continue_target=block.continue_target and renumbered(block.continue_target))
                 for place, block in enumerate(graph) if place != gone)


def mutate(graph: Graph, rng: Random) -> Graph:
    mutation = Mutation(graph, rng)
    if mutation.place and rng.random() < 0.2:
        heir = rng.choice([*mutation.block.targets, *mutation.block.targets, mutation.anywhere()])
        return graph if heir == mutation.place else without(graph, mutation.place, heir)
    mutation.blocks[mutation.place] = rng.choice(CHANGES)(mutation)
    return tuple(mutation.blocks)
