"""A module's structure: globals, decorations, functions and blocks."""
import collections
import dataclasses

from . import binary
from .errors import Malformed

RECORDS = ("DebugValue", "DebugDeclare")
FP_FAST_MATH_DEFAULT = 6028  # by number, since older grammars lack the mode
_NO_EFFECT = {"Line", "NoLine", "Nop", "NonSemantic", "LoopMerge", "SelectionMerge", "LifetimeStart", "LifetimeStop"}

EntryPoint = collections.namedtuple("EntryPoint", "stage name function interface")


@dataclasses.dataclass
class Block:
    label: int
    instructions: list = dataclasses.field(default_factory=list)  # all that follow the label
    phis: list = dataclasses.field(default_factory=list)
    steps: list = dataclasses.field(default_factory=list)  # what runs after the phis: real code and RECORDS


@dataclasses.dataclass
class Function:
    id: int
    parameters: list = dataclasses.field(default_factory=list)
    blocks: dict = dataclasses.field(default_factory=dict)  # by label, in binary order


def _declares(inst):
    if inst.type or inst.name == "String":
        return not inst.name.startswith(("Debug", "NonSemantic"))
    return inst.name.startswith(("Type", "Unknown"))


class Module:
    def __init__(self, data):
        self.header, self.instructions = binary.decode(data)
        self.definitions = {inst.result: inst for inst in self.instructions if inst.result}
        self.unknown = [inst for inst in self.instructions if inst.name.startswith("Unknown")]  # to the grammar
        self.globals = []
        self.functions = {}
        self._decorations = collections.defaultdict(dict)
        self._split_into_functions()
        self.declarations = [inst for inst in self.globals if _declares(inst)]  # what a machine has to evaluate
        self.plain_constants = {}  # the values of those that are the same in every run, once a machine has met them
        self._collect_decorations()
        self.imports = [inst.operands[0] for inst in self.named("ExtInstImport")]
        self.capabilities = {inst.operands[0] for inst in self.named("Capability")}
        self.is_kernel = "Kernel" in self.capabilities
        self.address_bits = 32 if any(inst.operands[0] == "Physical32" for inst in self.named("MemoryModel")) else 64
        self.entry_points = self._find_entry_points()
        self.never_wrap = self._decorated("NoSignedWrap", "NoUnsignedWrap")

    def named(self, *names):
        """The instructions outside functions that have one of these names."""
        return [inst for inst in self.globals if inst.name in names]

    def decorations(self, target, member=None):
        """Maps each decoration's name to its first parameter, or to True."""
        return self._decorations.get((target, member), {})

    def execution_modes(self, entry):
        """The modes of an entry point, each a tuple of its name and parameters."""
        return {tuple(inst.operands[1:]) for inst in self.named("ExecutionMode") if inst.operands[0] == entry.function}

    def fast_math_defaults(self, entry):
        """Maps the width of each float type that has a FPFastMathDefault to its flags."""
        modes = (inst.words[3:] for inst in self.named("ExecutionModeId")
                 if inst.words[1:3] == (entry.function, FP_FAST_MATH_DEFAULT))
        return {self.definitions[float_type].operands[0]: sum(self.definitions[flags].operands)
                for float_type, flags in modes}

    def restricts_floats(self, entry):
        """Whether any float instruction may lack the freedom to be rewritten."""
        return bool(self._decorated("NoContraction", "FPFastMathMode") or self.fast_math_defaults(entry))

    def blocks(self):
        return (block for function in self.functions.values() for block in function.blocks.values())

    def _decorated(self, *names):
        return {target for (target, _), found in self._decorations.items() if not found.keys().isdisjoint(names)}

    def _split_into_functions(self):
        function = block = None
        for inst in self.instructions:
            if inst.name == "Function":
                function = self.functions[inst.result] = Function(inst.result)
            elif function is None:
                self.globals.append(inst)
            elif inst.name == "FunctionEnd":
                function = block = None
            elif inst.name == "FunctionParameter":
                function.parameters.append(inst)
            elif inst.name == "Label":
                block = function.blocks[inst.result] = Block(inst.result)
            elif block:
                block.instructions.append(inst)
                if inst.name == "Phi":
                    block.phis.append(inst)
                elif inst.name in RECORDS or not (inst.name in _NO_EFFECT or inst.name.startswith("Debug")):
                    block.steps.append(inst)
        if function:
            raise Malformed("a function has no end")

    def _collect_decorations(self):
        def add(target, member, name, *parameters):
            if name == "LinkageAttributes":
                name = parameters[1]
            self._decorations[target, member][name] = parameters[0] if parameters else True

        for inst in self.named("Decorate", "DecorateId"):
            add(inst.operands[0], None, *inst.operands[1:])
        for inst in self.named("MemberDecorate"):
            add(*inst.operands)
        for inst in self.named("GroupDecorate", "GroupMemberDecorate"):
            group, *targets = inst.operands
            members = inst.name == "GroupMemberDecorate"
            for key in zip(targets[::2], targets[1::2]) if members else ((target, None) for target in targets):
                self._decorations[key].update(self.decorations(group))

    def _find_entry_points(self):
        """Maps (stage, name) to entry points. An exported function is one too, of the stage "Export"."""
        entries = [EntryPoint(inst.operands[0], inst.operands[2], inst.operands[1], tuple(inst.operands[3:]))
                   for inst in self.named("EntryPoint")]
        entries += [EntryPoint("Export", self.decorations(function)["Export"], function, ())
                    for function in self.functions if "Export" in self.decorations(function)]
        return {(entry.stage, entry.name): entry for entry in entries}
