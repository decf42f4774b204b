"""Decodes a module's words into instructions."""
import functools
import struct

from . import grammar
from .errors import Malformed

MAGIC = 0x07230203
HEADER_WORDS = 5
SHADER_DEBUG_INFO = "NonSemantic.Shader.DebugInfo."
OPENCL_DEBUG_INFO = "OpenCL.DebugInfo.100"


class Id(int):
    """An operand that names another instruction, as opposed to a literal."""
    __slots__ = ()


_id = functools.cache(Id)  # looking one up is much faster than making it


class Instruction:
    """`name` has no "Op". An extended instruction takes its own name: "GLSL.Sin", "DebugValue"."""
    __slots__ = ("name", "type", "result", "operands", "words")

    def __init__(self, name, result_type, result, operands, words):
        self.name = name
        self.type = result_type
        self.result = result
        self.operands = operands
        self.words = words

    def __repr__(self):
        return f"%{self.result} = {self.name}" if self.result else self.name


def _decode_string(words, at, out):
    text = struct.pack(f"<{len(words) - at}I", *words[at:]).partition(b"\0")[0]
    out.append(text.decode(errors="replace"))
    return at + len(text) // 4 + 1


def _decode_operand(kind, words, at, out):
    """Appends one operand, with any parameters, to `out`. Returns the index of the next word."""
    category, details = grammar.operand_kinds()[kind]
    word = words[at]
    if category == "Id":
        out.append(_id(word))
    elif kind == "LiteralString":
        return _decode_string(words, at, out)
    elif category == "Composite":
        return _decode_operands([(base, None) for base in details], words, at, out)
    elif category == "ValueEnum":
        name, parameters = details.get(word, (word, ()))
        out.append(name)
        return _decode_operands(parameters, words, at + 1, out)
    elif category == "BitEnum":
        out.append(word)
        parameters = [each for bit in sorted(details) if word & bit for each in details[bit][1]]
        return _decode_operands(parameters, words, at + 1, out)
    else:
        out.append(word)
    return at + 1


def _decode_operands(layout, words, at, out):
    for kind, quantifier in layout:
        while at < len(words):
            at = _decode_operand(kind, words, at, out)
            if quantifier != "*":
                break
    return at


@functools.cache
def _extended_name(set_name, number):
    if set_name == "GLSL.std.450":
        return "GLSL." + grammar.extended_names("glsl.std.450").get(number, str(number))
    if set_name == "OpenCL.std":
        return "OpenCL." + grammar.extended_names("opencl.std.100").get(number, str(number))
    if set_name.startswith(SHADER_DEBUG_INFO):
        return grammar.extended_names("nonsemantic.shader.debuginfo.100").get(number, f"Debug{number}")
    if set_name == OPENCL_DEBUG_INFO:
        return grammar.extended_names("opencl.debuginfo.100").get(number, f"Debug{number}")
    if set_name == "NonSemantic.DebugPrintf":
        return "Printf"
    return "NonSemantic" if set_name.startswith("NonSemantic.") else f"{set_name}.{number}"


@functools.cache
def _shape(opcode):
    """The name, whether there are a type and a result, the other operands' layout, and whether those are all ids."""
    name, layout = grammar.instructions().get(opcode, (f"Unknown{opcode}", ()))
    kinds = [kind for kind, _ in layout]
    has_type, has_result = "IdResultType" in kinds, "IdResult" in kinds
    layout = layout[has_type + has_result:]
    only_ids = bool(layout) and all(grammar.operand_kinds()[kind][0] == "Id" for kind, _ in layout)
    return name, has_type, has_result, layout, only_ids


def _decode_instruction(words, imports):
    name, has_type, has_result, layout, only_ids = _shape(words[0] & 0xFFFF)
    at = 1 + has_type + has_result
    result = words[at - 1] if has_result else None
    operands = []
    if name in ("ExtInst", "ExtInstWithForwardRefsKHR"):
        name, operands = _extended_name(imports[words[at]], words[at + 1]), [*map(_id, words[at + 2:])]
    elif only_ids:
        operands += map(_id, words[at:])
    elif name in ("Constant", "SpecConstant"):
        operands.append(words[at] if len(words) == at + 1 else join_words(words[at:]))
    elif name == "Switch":  # the width of its literals depends on the selector's type
        operands += _id(words[at]), *words[at + 1:]
    elif name == "SpecConstantOp":
        name, layout = grammar.instructions()[words[at]]
        _decode_operands(layout[2:], words, at + 1, operands)
    else:
        _decode_operands(layout, words, at, operands)
        if name == "ExtInstImport":
            imports[result] = operands[0]
    return Instruction(name, words[1] if has_type else None, result, operands, words)


def join_words(words):
    return sum(word << 32 * index for index, word in enumerate(words))


def decode(data):
    """Returns the header's words and the instructions."""
    if len(data) % 4 or len(data) < 4 * HEADER_WORDS:
        raise Malformed("not a SPIR-V module")
    words = struct.unpack(f"{'<' if data[0] == MAGIC & 0xFF else '>'}{len(data) // 4}I", data)
    if words[0] != MAGIC:
        raise Malformed("not a SPIR-V module")
    instructions, imports = [], {}
    at = HEADER_WORDS
    while at < len(words):
        end = at + (words[at] >> 16)
        if not at < end <= len(words):
            raise Malformed(f"bad instruction length at word {at}")
        try:
            instructions.append(_decode_instruction(words[at:end], imports))
        except LookupError:
            raise Malformed(f"bad operands at word {at}") from None
        at = end
    return words[:HEADER_WORDS], instructions


def encode(name, *operands):
    """The words of one instruction, whose operands are numbers or strings."""
    words = []
    for operand in operands:
        if isinstance(operand, str):
            text = operand.encode()
            text += b"\0" * (4 - len(text) % 4)
            words += struct.unpack(f"<{len(text) // 4}I", text)
        else:
            words.append(operand)
    return [(len(words) + 1) << 16 | grammar.opcodes()[name], *words]
