"""Gives a module made-up debug info, so that any test of a pass also tests what it does to debug info.

Each instruction gets a line of its own. Each Function variable and parameter, each Private, Workgroup and Output
variable, and each SSA value of a plain type becomes a source variable, named after its id. Every other block is a
nested scope. The real code and its ids do not change.
"""
import functools
import itertools
import struct

from . import grammar
from .binary import OPENCL_DEBUG_INFO, SHADER_DEBUG_INFO, encode
from .debuginfo import VISIBLE_GLOBAL_CLASSES
from .module import Module

FILE_NAME = "debugify"
EXTENSION = "SPV_KHR_non_semantic_info"
# A huge function gets this many of its values, evenly spread: judging costs variables times stops.
MAX_VALUES_PER_FUNCTION = 64
_BEFORE_STRINGS = {"Capability", "Extension", "ExtInstImport", "MemoryModel", "SamplerImageAddressingModeNV",
                   "EntryPoint", "ConditionalEntryPointINTEL", "ExecutionMode", "ExecutionModeId"}
_BOOLEAN, _FLOAT, _SIGNED, _UNSIGNED = 2, 3, 4, 6
_TAG_STRUCTURE = 1
_FLAG_PUBLIC, _FLAG_LOCAL, _FLAG_DEFINITION = 3, 4, 8


def has_debug_info(module):
    return any(name.startswith(SHADER_DEBUG_INFO) or name in (OPENCL_DEBUG_INFO, "DebugInfo")
               for name in module.imports)


def debugify(data):
    module = Module(data)
    if has_debug_info(module):
        raise ValueError("the module has debug info already")
    words = _Debugifier(module).words()
    return struct.pack(f"<{len(words)}I", *words)


class _Debugifier:
    def __init__(self, module):
        self._module = module
        # Gaps are filled first, since the bound may be at SPIR-V's limit.
        taken = {*module.definitions, *(word for inst in module.unknown for word in inst.words)}
        self._free_ids = (name for name in itertools.count(1) if name not in taken)
        self._highest_id = 0
        self._numbers = {name: number for number, name in
                         grammar.extended_names("nonsemantic.shader.debuginfo.100").items()}
        self._strings, self._globals = [], []
        self._line = 1
        self._string, self._constant = functools.cache(self._add_string), functools.cache(self._add_constant)
        self._type, self._real_type = functools.cache(self._add_type), functools.cache(self._find_or_add_type)
        self._import = self._new_id()
        self._void = self._real_type("TypeVoid")
        self._uint = self._real_type("TypeInt", 32, 0)
        self._source = self._add("DebugSource", self._string(FILE_NAME))
        self._unit = self._add("DebugCompilationUnit", *self._constants(1, 4), self._source, self._constant(2))
        self._expression = self._add("DebugExpression")
        self._function_type = self._add("DebugTypeFunction", self._constant(_FLAG_PUBLIC), self._void)

    def words(self):
        module = self._module
        for inst in module.named("Variable"):
            if inst.operands[0] in VISIBLE_GLOBAL_CLASSES:
                name = self._string(f"g{inst.result}")
                self._add("DebugGlobalVariable", name, self._type(self._pointee(inst)), *self._position(), self._unit,
                          name, inst.result, self._constant(_FLAG_DEFINITION))
        before, after = {}, {}
        for function in module.functions.values():
            if function.blocks:
                self._describe_function(function, before, after)

        def first(is_wanted):
            return next((inst for inst in module.instructions if is_wanted(inst.name)), None)

        preamble = []
        if not any(inst.operands[0] == EXTENSION for inst in module.named("Extension")):
            preamble += encode("Extension", EXTENSION)
        preamble += encode("ExtInstImport", self._import, SHADER_DEBUG_INFO + "100")
        for anchor, added in ((first(lambda name: name not in ("Capability", "Extension")), preamble),
                              (first(lambda name: name not in _BEFORE_STRINGS), self._strings),
                              (first(lambda name: name == "Function"), self._globals)):
            before.setdefault(anchor, []).extend(added)

        magic, version, generator, bound, schema = module.header
        words = [magic, version, generator, max(bound, self._highest_id + 1), schema]
        for inst in module.instructions:
            words += before.get(inst, ())
            words += () if inst.name in ("Line", "NoLine") else inst.words
            words += after.get(inst, ())
        return words + before.get(None, [])

    def _describe_function(self, function, before, after):
        """Fills `before` and `after` with the words that go around each instruction."""
        name = self._string(f"f{function.id}")
        scope = self._add("DebugFunction", name, self._function_type, *self._position(), self._unit, name,
                          *self._constants(_FLAG_PUBLIC, self._line))
        values = [inst for block in function.blocks.values() for inst in block.phis + block.steps
                  if inst.type and self._is_plain(inst.type) and inst.name != "Undef"
                  and "FPRoundingMode" not in self._module.decorations(inst.result)]  # which only a store may use
        described = set(values[::1 + len(values) // MAX_VALUES_PER_FUNCTION])
        for index, block in enumerate(function.blocks.values()):
            leading = [inst for inst in block.instructions if inst.name in ("Phi", "Variable")]
            code = [inst for inst in block.instructions if inst.name not in ("Phi", "Variable", "Line", "NoLine")]
            block_scope = self._add("DebugLexicalBlock", *self._position(), scope) if index % 2 else scope
            opening = self._encode("DebugScope", block_scope)
            if index == 0:
                opening += self._encode("DebugFunctionDefinition", scope, function.id)
                for number, parameter in enumerate(function.parameters, 1):
                    opening += self._describe_variable(parameter, scope, self._constant(number))
            for inst in leading:
                if inst.name == "Variable" or inst in described:
                    opening += self._describe_variable(inst, scope)
            before[code[0]] = opening
            for previous, inst in zip([None, *code], code):
                if not (previous and previous.name.endswith("Merge")):  # nothing may part a merge from its branch
                    self._line += 1
                    before.setdefault(inst, []).extend(
                        self._encode("DebugLine", self._source, *self._constants(self._line, self._line, 1, 1)))
                if inst in described:
                    after[inst] = self._describe_variable(inst, scope)
        self._line += 1

    def _describe_variable(self, inst, scope, *argument_number):
        pointer = self._module.definitions[inst.type]
        is_memory = pointer.name == "TypePointer" and pointer.operands[0] == "Function"
        if not is_memory and not self._is_plain(inst.type):
            return []
        variable = self._add("DebugLocalVariable", self._string(f"v{inst.result}"),
                             self._type(self._pointee(inst) if is_memory else inst.type), *self._position(), scope,
                             self._constant(_FLAG_LOCAL), *argument_number)
        return self._encode("DebugDeclare" if is_memory else "DebugValue", variable, inst.result, self._expression)

    def _pointee(self, inst):
        return self._module.definitions[inst.type].operands[1]

    def _is_plain(self, type_id):
        inst = self._module.definitions[type_id]
        if inst.name in ("TypeVector", "TypeMatrix", "TypeArray"):
            return self._is_plain(inst.operands[0])
        if inst.name == "TypeStruct":
            return all(map(self._is_plain, inst.operands))
        if inst.name in ("TypeInt", "TypeFloat"):
            # Without its capability a narrow type is for storage only, and not even debug info may use such a value.
            width = inst.operands[0]
            return width >= 32 or f"{inst.name.removeprefix('Type')}{width}" in self._module.capabilities
        return inst.name == "TypeBool"

    def _add_type(self, type_id):
        inst = self._module.definitions[type_id]
        name, operands = self._string(f"t{type_id}"), inst.operands
        if inst.name == "TypeBool":
            return self._add("DebugTypeBasic", name, *self._constants(32, _BOOLEAN, 0))
        if inst.name in ("TypeInt", "TypeFloat"):
            encoding = _FLOAT if inst.name == "TypeFloat" else _SIGNED if operands[1] else _UNSIGNED
            return self._add("DebugTypeBasic", name, *self._constants(operands[0], encoding, 0))
        if inst.name == "TypeVector" and operands[1] <= 4:
            return self._add("DebugTypeVector", self._type(operands[0]), self._constant(operands[1]))
        if inst.name == "TypeMatrix":
            column_major = self._add_real("ConstantTrue", self._real_type("TypeBool"))
            return self._add("DebugTypeMatrix", self._type(operands[0]), self._constant(operands[1]), column_major)
        if inst.name in ("TypeArray", "TypeVector"):
            return self._add("DebugTypeArray", self._type(operands[0]), self._constant(self._length(inst)))
        members = [self._add("DebugTypeMember", self._string(f"m{index}"), self._type(member), *self._position(),
                             *self._constants(0, 0, _FLAG_PUBLIC))
                   for index, member in enumerate(operands if inst.name == "TypeStruct" else ())]
        return self._add("DebugTypeComposite", name, self._constant(_TAG_STRUCTURE), *self._position(), self._unit,
                         name, *self._constants(0, _FLAG_PUBLIC), *members)

    def _length(self, inst):
        """0 stands for a length that is not known."""
        if inst.name == "TypeVector":
            return inst.operands[1]
        length = self._module.definitions[inst.operands[1]]
        return length.operands[0] if length.name == "Constant" and length.operands[0] < 1 << 32 else 0

    def _new_id(self):
        self._highest_id = next(self._free_ids)
        return self._highest_id

    def _add_string(self, text):
        self._strings += encode("String", self._new_id(), text)
        return self._highest_id

    def _add_real(self, name, result_type, *operands):
        self._globals += encode(name, result_type, self._new_id(), *operands)
        return self._highest_id

    def _add_constant(self, number):
        return self._add_real("Constant", self._uint, number)

    def _constants(self, *numbers):
        return [self._constant(number) for number in numbers]

    def _position(self):
        return self._source, *self._constants(self._line, 1)

    def _find_or_add_type(self, name, *operands):
        for inst in self._module.named(name):
            if tuple(inst.operands) == operands:
                return inst.result
        self._globals += encode(name, self._new_id(), *operands)
        return self._highest_id

    def _encode(self, name, *operands):
        return encode("ExtInst", self._void, self._new_id(), self._import, self._numbers[name], *operands)

    def _add(self, name, *operands):
        self._globals += self._encode(name, *operands)
        return self._highest_id
