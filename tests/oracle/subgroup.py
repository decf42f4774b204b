"""Which instructions an invocation runs together with its neighbour, and what the two exchange there.

Two invocations are together at a *dynamic instance*: one instruction, under the same calls and on the same trip of each
loop, as under maximal reconvergence. The neighbour is the first of the subgroup, so it never waits for a value. It runs
on its own beforehand, with its own inputs and its own copy of memory.
"""
import functools

from .declarations import is_descriptor_array
from .memory import Pointer
from .module import RECORDS
from .values import Handle

ABSENT = object()
_CONVERGENT = ("Group", "Subgroup", "DPdx", "DPdy", "Fwidth", "ImageQueryLod")
_ACCESSES = ("Load", "Store", "CopyMemory", "Atomic", "ArrayLength", "Image")


@functools.cache
def is_convergent(name):
    return name.startswith(_CONVERGENT) or name.endswith("ImplicitLod")


class _Layout:
    """The instructions of a module at which a lane has something to do."""

    def __init__(self, module):
        steps = [inst for block in module.blocks() for inst in block.steps]
        self.accesses = set()
        if any(is_descriptor_array(module, inst) for inst in module.named("Variable")):
            self.accesses = {inst for inst in steps if inst.name.startswith(_ACCESSES) and inst.name != "Image"}
        self.concerns_neighbour = bool(self.accesses) or any(is_convergent(inst.name) for inst in steps)
        self.headers, self.merges = {}, {}  # the first instruction of each such block -> the loop's merge block
        for function in module.functions.values() if self.concerns_neighbour else ():
            for block in function.blocks.values():
                for inst in block.instructions:
                    if inst.name == "LoopMerge":
                        merge = inst.operands[0]
                        self.headers[_first_step(block)] = self.merges[_first_step(function.blocks[merge])] = merge


def _first_step(block):
    return next(inst for inst in block.steps if inst.name not in RECORDS)


_layout = functools.lru_cache(maxsize=8)(_Layout)


def _resource(value):
    """The descriptors that a pointer into a buffer or an image stands for, if any."""
    if isinstance(value, Handle):
        return (value.name, *(each.name for each in value.state if isinstance(each, Handle)))
    key = isinstance(value, Pointer) and value.region and value.region.key
    return (key,) if key and key[0] == "binding" else None


class Lane:
    """An observer of a machine. `run_neighbour` returns the neighbour's lane, and is None for the first invocation.

    `divergent` has each resource that was accessed without NonUniform while the neighbour accessed another.
    """

    def __init__(self, module, run_neighbour):
        self.divergent = set()
        self._module, self._run_neighbour = module, run_neighbour
        self._layout = _layout(module)
        self._offered = {}  # by dynamic instance
        self._frames = []  # each a call, and the trips so far of its open loops by merge block

    @property
    def concerns_neighbour(self):
        return self._layout.concerns_neighbour

    def exchange(self, inst, value):
        """What the neighbour offered at this dynamic instance, or ABSENT."""
        instance = (inst, *((call, *trips.values()) for call, trips in self._frames))
        self._offered[instance] = value
        return self._offered_by_neighbour.get(instance, ABSENT)

    @functools.cached_property
    def _offered_by_neighbour(self):
        return self._run_neighbour()._offered if self._run_neighbour else {}

    def start(self, machine):
        """Nothing depends on the machine."""

    def record(self, frame, inst):
        """Debug info has no part in this."""

    def enter(self, frame):
        self._frames.append((frame.call, {}))

    def leave(self, frame):
        self._frames.pop()

    def step(self, frame, inst):
        layout, trips = self._layout, self._frames[-1][1]
        if inst in layout.merges:
            trips.pop(layout.merges[inst], None)
        if inst in layout.headers:
            trips[layout.headers[inst]] = trips.get(layout.headers[inst], 0) + 1
        if inst in layout.accesses:
            for operand in inst.operands[:2 if inst.name == "CopyMemory" else 1]:
                self._access(inst, operand, _resource(frame[operand]))

    def _access(self, inst, operand, resource):
        if resource and self.exchange((inst, operand), resource) not in (ABSENT, resource):
            if "NonUniform" not in self._module.decorations(operand):
                self.divergent.add(resource)
