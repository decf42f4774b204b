"""Runs one invocation of an entry point."""
import functools

from . import access, arithmetic, declarations, extended, external
from .binary import Id, join_words
from .effects import Effects
from .errors import Endless, InvocationEnded, Undefined, Unsupported
from .memory import AddressSpace
from .module import RECORDS
from .rounding import Rounding
from .subgroup import Lane
from .values import POISON

MAX_STEPS = 200_000
MAX_CALL_DEPTH = 150
_TERMINATORS = {"Branch", "BranchConditional", "Switch", "Return", "ReturnValue", "Unreachable"}


@functools.cache
def _operations():
    return {**arithmetic.OPERATIONS, **extended.OPERATIONS, **access.OPERATIONS, **declarations.OPERATIONS,
            **external.operations()}


class _Table(dict):
    """Global types or values. One that could not be modelled is an error only if it is used."""

    def __init__(self, failures):
        self._failures = failures

    def __missing__(self, name):
        raise self._failures.get(name) or self._failures.get(None) or Undefined(f"%{name} is used before it is defined")


class Frame(dict):
    """One call of a function: its values by id, falling back on the globals."""

    def __init__(self, machine, function, caller, call):
        self._globals = machine.globals
        self.function = function
        self.caller = caller
        self.call = call
        self.depth = caller.depth + 1 if caller is not None else 0

    def __missing__(self, name):
        return self._globals[name]


class Machine:
    """
    An observer has `start(machine)`, `enter(frame)`, `leave(frame)`, `record(frame, inst)` for a DebugValue or
    DebugDeclare, and `step(frame, inst)`, which comes before each real instruction.
    `sequential_phis` runs a block's phis one after another, as RenderDoc does, and not at once.
    `rounding` makes the Rounding for a module and an entry point.
    """

    def __init__(self, module, entry, world, *, observers=(), rounding=Rounding, sequential_phis=False,
                 max_steps=MAX_STEPS):
        self.module = module
        self.entry = entry
        self.world = world
        self.space = AddressSpace(world, module.address_bits)
        self.effects = Effects(self.space)
        self.rounding = rounding(module, entry)
        self.lane = Lane(module, self._run_neighbour if world.has_neighbour else None)
        self.steps = 0
        self.route = []  # the label of each block entered
        has_company = self.lane.concerns_neighbour and (world.has_neighbour or world.lane)
        self._observers = [*observers, self.lane] if has_company else observers
        self._make_rounding = rounding
        self._sequential_phis = sequential_phis
        self._max_steps = max_steps
        self._operations = _operations()
        self._failures = {}
        self.types = _Table(self._failures)
        self.globals = _Table(self._failures)
        self._declare_globals()

    def run(self):
        """Returns the invocation's events. The last shows what memory holds at the end."""
        for observer in self._observers:
            observer.start(self)
        function = self.module.functions[self.entry.function]
        arguments = [declarations.entry_argument(self, parameter, index)
                     for index, parameter in enumerate(function.parameters)]
        try:
            returned = self._call(function, arguments, None, None)
        except InvocationEnded:
            returned = POISON
        if (self.entry.stage == "Geometry" and not self.effects.passes_through) or self.effects.demoted:
            self.effects.forget_outputs()
        self.effects.record("end", returned, shows_memory=True)
        return self.effects.events

    def type_of(self, name):
        return self.types[self.module.definitions[name].type]

    def seeded(self, value_type, *key):
        return value_type.build(lambda scalar, path: self.space.seeded(scalar, *key, path))

    def spend(self, steps):
        self.steps += steps
        if self.steps > self._max_steps:
            raise Endless(f"no end after {self._max_steps} steps")

    def load(self, pointer, volatile=False):
        if volatile or pointer.volatile:
            self.effects.record("volatile load", pointer)
        return pointer.read()

    def store(self, pointer, value, volatile=False):
        if pointer is POISON:
            raise Undefined("a store through an undefined pointer")
        if volatile or pointer.volatile:
            self.effects.record("volatile store", pointer, value)
        pointer.write(value)

    def _run_neighbour(self):
        neighbour = Machine(self.module, self.entry, self.world.of_neighbour(), rounding=self._make_rounding,
                            sequential_phis=self._sequential_phis, max_steps=self._max_steps)
        neighbour.run()
        self.steps += neighbour.steps
        self.route += neighbour.route
        return neighbour.lane

    def _declare_globals(self):
        known = self.module.plain_constants
        self.globals.update(known)
        for inst in self.module.declarations:
            if inst.result in known:
                continue
            try:
                if inst.name.startswith("Type"):
                    declarations.declare_type(self, inst)
                elif inst.name.startswith("Unknown"):
                    raise Unsupported(f"Op{inst.name}, which the grammar lacks")
                else:
                    self._execute(inst, self.globals)
                    if inst.name in ("Constant", "String"):
                        known[inst.result] = self.globals[inst.result]
            except Unsupported as failure:
                self._failures[inst.result] = failure

    def _execute(self, inst, values):
        handler = self._operations.get(inst.name)
        if handler is None:
            raise Unsupported(inst.name if "." in inst.name else f"Op{inst.name}")
        result = handler(self, inst, *[values[each] if type(each) is Id else each for each in inst.operands])
        if inst.result:
            values[inst.result] = result

    def _call(self, function, arguments, caller, call):
        if not function.blocks:
            raise Unsupported("a call of an imported function")
        frame = Frame(self, function, caller, call)
        if frame.depth > MAX_CALL_DEPTH:
            raise Unsupported(f"calls more than {MAX_CALL_DEPTH} deep")
        frame.update(zip((parameter.result for parameter in function.parameters), arguments))
        for observer in self._observers:
            observer.enter(frame)
        block = next(iter(function.blocks.values()))
        while (terminator := self._run_block(block, frame)).name not in ("Return", "ReturnValue"):
            source, block = block, function.blocks[self._successor(terminator, frame)]
            self._run_phis(block, source.label, frame)
        for observer in self._observers:
            observer.leave(frame)
        return frame[terminator.operands[0]] if terminator.operands else POISON

    def _run_block(self, block, frame):
        """Returns the terminator."""
        self.route.append(block.label)
        self.spend(0)
        for inst in block.steps:
            if inst.name in RECORDS:
                for observer in self._observers:
                    observer.record(frame, inst)
                continue
            self.steps += 1
            for observer in self._observers:
                observer.step(frame, inst)
            if inst.name in _TERMINATORS:
                return inst
            if inst.name == "FunctionCall":
                callee, *arguments = inst.operands
                frame[inst.result] = self._call(
                    self.module.functions[callee], [frame[name] for name in arguments], frame, inst)
            else:
                self._execute(inst, frame)
        raise Undefined(f"block %{block.label} has no terminator")

    def _successor(self, terminator, frame):
        if terminator.name == "Unreachable":
            raise Undefined("OpUnreachable was reached")
        if terminator.name == "Branch":
            return terminator.operands[0]
        selector, default, *cases = terminator.operands
        value = frame[selector]
        if terminator.name == "BranchConditional":
            targets = {False: cases[0]}
        else:
            width = self.type_of(selector).width
            size = 2 if width == 64 else 1
            targets = {join_words(cases[at:at + size]) % (1 << width): cases[at + size]
                       for at in range(0, len(cases), size + 1)}
        if value is POISON and any(target != default for target in targets.values()):
            raise Undefined("a branch on an undefined value")
        return targets.get(value, default)

    def _run_phis(self, block, source, frame):
        results = frame if self._sequential_phis else {}
        for phi in block.phis:
            parents = phi.operands[1::2]
            if source not in parents:
                raise Undefined(f"{phi} has no value for block %{source}")
            results[phi.result] = frame[phi.operands[2 * parents.index(source)]]
        if results is not frame:
            frame.update(results)
