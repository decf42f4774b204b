"""Decodes a module's words into instructions."""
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


class Instruction:
    """`name` has no "Op". An extended instruction takes its own name: "GLSL.Sin", "DebugValue"."""
    __slots__ = ("name", "type", "result", "operands", "words")

    def __init__(self, name, words):
        self.name = name
        self.type = self.result = None
        self.operands = []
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
        out.append(Id(word))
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


def _decode_instruction(words, imports):
    opcode = words[0] & 0xFFFF
    name, layout = grammar.instructions().get(opcode, (f"Unknown{opcode}", ()))
    inst = Instruction(name, words)
    at = 1
    if layout and layout[0][0] == "IdResultType":
        inst.type, at, layout = words[at], at + 1, layout[1:]
    if layout and layout[0][0] == "IdResult":
        inst.result, at, layout = words[at], at + 1, layout[1:]

    if name in ("ExtInst", "ExtInstWithForwardRefsKHR"):
        inst.name = _extended_name(imports[words[at]], words[at + 1])
        inst.operands = [Id(word) for word in words[at + 2:]]
    elif name in ("Constant", "SpecConstant"):
        inst.operands = [join_words(words[at:])]
    elif name == "Switch":  # the width of its literals depends on the selector's type
        inst.operands = [Id(words[at]), *words[at + 1:]]
    elif name == "SpecConstantOp":
        inst.name, layout = grammar.instructions()[words[at]]
        _decode_operands(layout[2:], words, at + 1, inst.operands)
    else:
        _decode_operands(layout, words, at, inst.operands)
    if name == "ExtInstImport":
        imports[inst.result] = inst.operands[0]
    return inst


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
