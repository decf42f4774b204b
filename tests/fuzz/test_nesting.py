"""Nothing may recurse as deep as its input nests. Each module nests 100,000 deep, and spvopt gets a small stack."""

from __future__ import annotations

import json
import struct
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

from oracle import binary, grammar
from support import shader, spvopt, tools

DEPTH = 100_000
STACK_KIB = 512
FUNCTION, PRIVATE, OUTPUT, INPUT = 7, 6, 3, 1
(MAIN, VOID, SIGNATURE, UINT, BOOL, ZERO, ONE, IN_POINTER, OUT_POINTER, IN, OUT, ENTRY, VALUE, CONDITION, SET, NAME,
 SOURCE, UNIT, DEBUG_UINT, DEBUG_SIGNATURE, DEBUG_MAIN, EXPRESSION, FIRST_FREE_ID) = range(1, 24)
(INFO_NONE, COMPILATION_UNIT, TYPE_BASIC, TYPE_ARRAY, TYPE_FUNCTION, DEBUG_FUNCTION, LEXICAL_BLOCK, SCOPE, INLINED_AT,
 LOCAL_VARIABLE, DEBUG_VALUE, DEBUG_EXPRESSION, DEBUG_SOURCE, LINE) = 0, 1, 2, 5, 8, 20, 21, 23, 25, 26, 29, 31, 35, 103


def encode(name: str, *operands: int) -> tuple[int, ...]:
    return (len(operands) + 1) << 16 | grammar.opcodes()[name], *operands


class Builder:
    """A vertex shader that has loaded VALUE and CONDITION, and ends by storing `result`."""

    def __init__(self) -> None:
        self.globals: list[int] = []
        self.code: list[int] = []
        self.other_functions: list[int] = []
        self.result = VALUE
        self._bound = FIRST_FREE_ID

    def new_id(self) -> int:
        self._bound += 1
        return self._bound - 1

    def type(self, name: str, *operands: int) -> int:
        self.globals += encode(name, result := self.new_id(), *operands)
        return result

    def value(self, section: list[int], name: str, result_type: int, *operands: int) -> int:
        section += encode(name, result_type, result := self.new_id(), *operands)
        return result

    def debug(self, section: list[int], *operands: int) -> int:
        return self.value(section, "ExtInst", VOID, SET, *operands)

    def binary(self) -> bytes:
        head = [
            ("Capability", 1), ("Extension", "SPV_KHR_non_semantic_info"),
            ("ExtInstImport", SET, "NonSemantic.Shader.DebugInfo.100"), ("MemoryModel", 0, 1),
            ("EntryPoint", 0, MAIN, "main", IN, OUT), ("String", NAME, "a"), ("Decorate", IN, 30, 0),
            ("Decorate", OUT, 30, 0), ("TypeVoid", VOID), ("TypeFunction", SIGNATURE, VOID), ("TypeInt", UINT, 32, 0),
            ("TypeBool", BOOL), ("Constant", UINT, ZERO, 0), ("Constant", UINT, ONE, 1),
            ("TypePointer", IN_POINTER, INPUT, UINT), ("TypePointer", OUT_POINTER, OUTPUT, UINT),
            ("Variable", IN_POINTER, IN, INPUT), ("Variable", OUT_POINTER, OUT, OUTPUT),
            *(("ExtInst", VOID, result, SET, *operands) for result, *operands in (
                (SOURCE, DEBUG_SOURCE, NAME), (UNIT, COMPILATION_UNIT, ONE, ONE, SOURCE, ONE),
                (DEBUG_UINT, TYPE_BASIC, NAME, ONE, ONE, ZERO), (DEBUG_SIGNATURE, TYPE_FUNCTION, ZERO, VOID),
                (DEBUG_MAIN, DEBUG_FUNCTION, NAME, DEBUG_SIGNATURE, SOURCE, ONE, ONE, UNIT, NAME, ZERO, ONE),
                (EXPRESSION, DEBUG_EXPRESSION)))]
        start = [("Function", VOID, MAIN, 0, SIGNATURE), ("Label", ENTRY), ("Load", UINT, VALUE, IN),
                 ("IEqual", BOOL, CONDITION, VALUE, ONE)]
        end = [("Store", OUT, self.result), ("Return",), ("FunctionEnd",)]
        words = [binary.MAGIC, 0x10300, 0, self._bound, 0, *(word for each in head for word in binary.encode(*each)),
                 *self.globals, *flat(*start), *self.code, *flat(*end), *self.other_functions]
        return struct.pack(f"<{len(words)}I", *words)


def flat(*instructions: tuple) -> list[int]:
    words: list[int] = []
    for instruction in instructions:
        words += encode(*instruction)
    return words


def selections(module: Builder) -> None:
    merges = [module.new_id() for _ in range(DEPTH)]
    for merge in merges:
        arm = module.new_id()
        module.code += flat(("SelectionMerge", merge, 0), ("BranchConditional", CONDITION, arm, merge), ("Label", arm))
    module.code += encode("Store", OUT, ONE)
    for merge in reversed(merges):
        module.code += flat(("Branch", merge), ("Label", merge))


def loops(module: Builder) -> None:
    nest = [(module.new_id(), module.new_id(), module.new_id()) for _ in range(DEPTH)]
    for header, latch, merge in nest:
        module.code += flat(("Branch", header), ("Label", header), ("LoopMerge", merge, latch, 0))
    for header, latch, merge in reversed(nest):
        module.code += flat(("Branch", latch), ("Label", latch), ("BranchConditional", CONDITION, header, merge),
                            ("Label", merge))


def nested_types(module: Builder) -> list[int]:
    """From UINT outwards."""
    types = [UINT]
    for level in range(DEPTH):
        types.append(module.type("TypeArray", types[-1], ONE) if level % 2 else module.type("TypeStruct", types[-1]))
    return types


def types(module: Builder) -> None:
    outermost = nested_types(module)[-1]
    variable = module.value(module.globals, "Variable", module.type("TypePointer", PRIVATE, outermost), PRIVATE)
    module.code += encode("Store", variable, module.value(module.globals, "ConstantNull", outermost))
    module.code += encode("Store", variable, module.value(module.code, "Load", outermost, variable))


def constants(module: Builder) -> None:
    nest, value = nested_types(module), ONE
    for each in nest[1:]:
        value = module.value(module.globals, "ConstantComposite", each, value)
    for each in reversed(nest[:-1]):
        value = module.value(module.code, "CompositeExtract", each, value, 0)
    module.result = value


def spec_constants(module: Builder) -> None:
    module.result = module.value(module.globals, "SpecConstant", UINT, 1)
    for _ in range(DEPTH):
        module.result = module.value(module.globals, "SpecConstantOp", UINT, 128, module.result, ONE)  # OpIAdd


def access_chains(module: Builder) -> None:
    pointers = [module.type("TypePointer", PRIVATE, each) for each in nested_types(module)]
    pointer = module.value(module.globals, "Variable", pointers.pop(), PRIVATE)
    while pointers:
        pointer = module.value(module.code, "AccessChain", pointers.pop(), pointer, ZERO)
    module.code += encode("Store", pointer, VALUE)
    module.result = module.value(module.code, "Load", UINT, pointer)


def calls(module: Builder) -> None:
    callee = None
    for _ in range(DEPTH):
        function = module.value(module.other_functions, "Function", VOID, 0, SIGNATURE)
        module.other_functions += encode("Label", module.new_id())
        module.other_functions += (encode("FunctionCall", VOID, module.new_id(), callee) if callee
                                   else encode("Store", OUT, ONE))
        module.other_functions += flat(("Return",), ("FunctionEnd",))
        callee = function
    module.value(module.code, "FunctionCall", VOID, callee)


def show_a_variable(module: Builder, variable_type: int, scope: int, *inlined_at: int) -> None:
    variable = module.debug(module.globals, LOCAL_VARIABLE, NAME, variable_type, SOURCE, ONE, ONE, scope, ZERO)
    module.debug(module.code, SCOPE, scope, *inlined_at)
    module.debug(module.code, LINE, SOURCE, ONE, ONE, ZERO, ZERO)
    module.debug(module.code, DEBUG_VALUE, variable, VALUE, EXPRESSION)


def lexical_scopes(module: Builder) -> None:
    scope = DEBUG_MAIN
    for _ in range(DEPTH):
        scope = module.debug(module.globals, LEXICAL_BLOCK, SOURCE, ONE, ONE, scope)
    show_a_variable(module, DEBUG_UINT, scope)


def inlined_at_chains(module: Builder) -> None:
    outer: tuple[int, ...] = ()
    for _ in range(DEPTH):
        outer = (module.debug(module.globals, INLINED_AT, ONE, DEBUG_MAIN, *outer),)
    show_a_variable(module, DEBUG_UINT, DEBUG_MAIN, *outer)


def debug_types(module: Builder) -> None:
    debug_type = DEBUG_UINT
    for _ in range(DEPTH):
        debug_type = module.debug(module.globals, TYPE_ARRAY, debug_type, ONE)
    show_a_variable(module, debug_type, DEBUG_MAIN)


SHAPES = (selections, loops, types, constants, spec_constants, access_chains, calls, lexical_scopes, inlined_at_chains,
          debug_types)


def build(shape: Callable[[Builder], None]) -> bytes:
    module = Builder()
    shape(module)
    return module.binary()


class Nesting(unittest.TestCase):
    def spvopt(self, *arguments: str | Path, stdin: bytes) -> tuple[int, str]:
        """The status and the diagnostics."""
        result = tools.run("sh", "-c", f'ulimit -s {STACK_KIB} && exec "$@"', "sh", tools.built("spvopt"), *arguments,
                           stdin=stdin, check=False)
        return result.returncode, result.stderr.decode(errors="replace")[:2000]

    def test_early_returns_do_not_nest_past_the_limit(self) -> None:
        text = "#version 460\nlayout(binding = 0) buffer Data { int x, y; };\nvoid f0() { y++; }\n"
        for level in range(70):
            guards = "".join(f"if (x == {16 * level + i}) {{ y = {i}; return; }} " for i in range(15))
            text += f"void f{level + 1}() {{ {guards} f{level}(); }}\n"
        module = shader.compile_text("guards.comp", text + "void main() { f70(); }\n")
        self.assertIsNone(tools.validation_error(spvopt.optimize(module, "-O")))

    def check(self, shape: Callable[[Builder], None]) -> None:
        module = build(shape)
        self.assertEqual(self.spvopt("validate", "-", stdin=module), (0, ""))
        status, diagnostics = self.spvopt("-O", "--remarks", "-", "-o", "-", stdin=module)
        if shape is loops:
            self.assertRegex(diagnostics, "error: .*nested more than 1023 deep")
        self.assertEqual(status, int(shape is loops), diagnostics)

    def test_json(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            for opening, closing in (("[", "]"), ('{"a":', "}")):
                job = json.dumps({"input": "a", "output": f"{folder}/b", "specConstants": 0})
                job = job.replace(": 0", f": {opening * DEPTH}0{closing * DEPTH}")
                status, diagnostics = self.spvopt("--jobs=-", stdin=job.encode())
                self.assertEqual(status, 2, diagnostics)
                self.assertRegex(diagnostics, "nest|deep")


for each_shape in SHAPES:
    setattr(Nesting, f"test_{each_shape.__name__}", lambda self, shape=each_shape: self.check(shape))
