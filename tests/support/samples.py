"""Small modules, assembled here, for tests of what carries modules rather than of what optimizes them."""

from __future__ import annotations

import struct

from support.spirv import MAGIC

OPCODES = {
    "SourceContinued": 2, "Source": 3, "Name": 5, "String": 7, "MemoryModel": 14, "EntryPoint": 15, "ExecutionMode": 16,
    "Capability": 17, "TypeVoid": 19, "TypeFunction": 33, "Function": 54, "FunctionEnd": 56, "FunctionCall": 57,
    "ControlBarrier": 224, "TypeInt": 21, "Constant": 43, "Label": 248, "Return": 253,
}
SHADER, LOGICAL, GLSL450, GL_COMPUTE, LOCAL_SIZE, GLSL = 1, 0, 1, 5, 17, 2
VOID, SIGNATURE, MAIN, MAIN_BLOCK, CALL, CALLEE, CALLEE_BLOCK, FILE, BOUND = range(1, 10)
LONGEST_STRING = 250_000

NOT_A_MODULE = b"#version 450\nvoid main() {}\n"


def instruction(name: str, *operands: int | bytes) -> bytes:
    body = b"".join(struct.pack("<I", operand) if isinstance(operand, int) else operand + bytes(4 - len(operand) % 4)
                    for operand in operands)
    return struct.pack("<HH", OPCODES[name], 1 + len(body) // 4) + body


def module(tag: int = 1, source_bytes: int = 0) -> bytes:
    """A compute shader with one call to inline. Modules with different tags have different code."""
    source = b"x" * source_bytes
    return b"".join([
        struct.pack("<5I", MAGIC, 0x10000, 0, BOUND, 0),
        instruction("Capability", SHADER),
        instruction("MemoryModel", LOGICAL, GLSL450),
        instruction("EntryPoint", GL_COMPUTE, MAIN, b"main"),
        instruction("ExecutionMode", MAIN, LOCAL_SIZE, tag, 1, 1),
        instruction("String", FILE, b"sample.comp"),
        instruction("Source", GLSL, 450, FILE, b"// ???>>>~~~ puts '+' and '/' in the base64"),
        *(instruction("SourceContinued", source[start:start + LONGEST_STRING])
          for start in range(0, source_bytes, LONGEST_STRING)),
        instruction("Name", MAIN, b"named_main"),
        instruction("TypeVoid", VOID),
        instruction("TypeFunction", SIGNATURE, VOID),
        instruction("Function", VOID, MAIN, 0, SIGNATURE),
        instruction("Label", MAIN_BLOCK),
        instruction("FunctionCall", VOID, CALL, CALLEE),
        instruction("Return"),
        instruction("FunctionEnd"),
        instruction("Function", VOID, CALLEE, 0, SIGNATURE),
        instruction("Label", CALLEE_BLOCK),
        instruction("Return"),
        instruction("FunctionEnd"),
    ])


def growing_module(levels: int = 14) -> bytes:
    """Each function calls the next twice, so inlining makes a small module large."""
    integer, workgroup, no_memory, first = range(BOUND, BOUND + 4)
    functions = range(first, first + 4 * (levels + 1), 4)

    def body(function: int) -> bytes:
        if function == functions[-1]:
            return instruction("ControlBarrier", workgroup, workgroup, no_memory)
        return b"".join(instruction("FunctionCall", VOID, function + call, function + 4) for call in (2, 3))

    return b"".join([
        struct.pack("<5I", MAGIC, 0x10000, 0, functions.stop, 0),
        instruction("Capability", SHADER),
        instruction("MemoryModel", LOGICAL, GLSL450),
        instruction("EntryPoint", GL_COMPUTE, first, b"main"),
        instruction("ExecutionMode", first, LOCAL_SIZE, 1, 1, 1),
        instruction("TypeVoid", VOID),
        instruction("TypeFunction", SIGNATURE, VOID),
        instruction("TypeInt", integer, 32, 0),
        instruction("Constant", integer, workgroup, 2),
        instruction("Constant", integer, no_memory, 0),
        *(instruction("Function", VOID, function, 0, SIGNATURE) + instruction("Label", function + 1) + body(function)
          + instruction("Return") + instruction("FunctionEnd") for function in functions),
    ])


def tag_of(binary: bytes) -> int:
    """The tag that a sample was made with, read from the sample or from what it was optimized to."""
    start = binary.index(instruction("ExecutionMode", 0, 0, 0, 0, 0)[:4])
    return int.from_bytes(binary[start + 12:start + 16], "little")
