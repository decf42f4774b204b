"""The core instructions that compute a value from their operands alone.

Every table of operations maps an instruction's name to `handler(machine, inst, *operands)`, with ids looked up.
"""
import math
import operator

from .errors import Overflow
from .values import POISON, extract, insert, round_to_width, scalars, to_signed, zip_scalars


def poison_if_undefined(function, *operands):
    try:
        return function(*operands)
    except (ArithmeticError, ValueError):
        return POISON


def componentwise(function, signed=False, with_width=False):
    """Lifts a function of exact scalars, which may raise or return POISON where the result is undefined.

    `signed` reads integer operands as signed. `with_width` passes the first operand's width before the operands.
    """
    def handler(machine, inst, *operands):
        result_type = machine.types[inst.type].scalar
        width = (machine.type_of(inst.operands[0]).scalar.width,) if with_width else ()
        if signed:
            operands = [as_signed(machine, name, value) for name, value in zip(inst.operands, operands)]

        def compute(*numbers):
            if POISON in numbers:
                return POISON
            return machine.rounding.finish(poison_if_undefined(function, *width, *numbers), result_type, inst, numbers)
        return zip_scalars(compute, *operands)
    return handler


def whole(function):
    """Lifts a function of whole vectors or matrices, where poison anywhere spoils all of the result."""
    def handler(machine, inst, *operands):
        result_type = machine.types[inst.type]
        exact = POISON if POISON in scalars(operands) else poison_if_undefined(function, *operands)
        if exact is POISON:
            return result_type.poison
        return result_type.build(lambda scalar, path: machine.rounding.finish(extract(exact, path), scalar, inst))
    return handler


def as_signed(machine, name, value):
    scalar = machine.type_of(name).scalar
    return zip_scalars(lambda number: to_signed(number, scalar.width), value) if scalar.kind == "Int" else value


def _absorbing(function, zero):
    """An operation that `zero` decides even when the other operand is poison."""
    plain = componentwise(function)

    def handler(machine, inst, left, right):
        result = plain(machine, inst, left, right)
        if POISON not in scalars(result):
            return result
        return zip_scalars(lambda value, a, b: zero if zero in (a, b) else value, result, left, right)
    return handler


def _wrapping(handler, exact):
    """An integer operation that may be decorated not to wrap. `exact` computes it without bounds."""
    def checked(machine, inst, *operands):
        result = handler(machine, inst, *operands)
        if inst.result in machine.module.never_wrap:
            width, decorations = machine.types[inst.type].scalar.width, machine.module.decorations(inst.result)

            def check(wrapped, *numbers):
                if POISON in (wrapped, *numbers):
                    return
                signed_result, *signed = (to_signed(number, width) for number in (wrapped, *numbers))
                if (("NoUnsignedWrap" in decorations and exact(*numbers) != wrapped)
                        or ("NoSignedWrap" in decorations and exact(*signed) != signed_result)):
                    raise Overflow(f"{inst} wraps, though it is decorated not to")
            zip_scalars(check, result, *operands)
        return result
    return checked


def divide(a, b):
    if b == 0:
        return math.nan if a == 0 or a != a else math.copysign(math.inf, a) * math.copysign(1, b)
    return a / b


def _signed_divide(width, a, b):
    if a == -1 << width - 1 and b == -1:
        return POISON
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _signed_remainder(width, a, b):
    quotient = _signed_divide(width, a, b)
    return POISON if quotient is POISON else a - quotient * b


def _shift(function):
    return lambda width, base, amount: function(base, amount) if 0 <= amount < width else POISON


def _insert_bits(width, base, bits, offset, count):
    if offset + count > width:
        return POISON
    mask = (1 << count) - 1 << offset
    return base & ~mask | bits << offset & mask


def _extract_bits(width, base, offset, count):
    return base >> offset & (1 << count) - 1 if offset + count <= width else POISON


def _extract_signed_bits(width, base, offset, count):
    bits = _extract_bits(width, base, offset, count)
    return to_signed(bits, count) if count else bits


def _to_integer(signed_result, signed_source=False, saturate=False):
    def handler(machine, inst, value):
        width = machine.types[inst.type].scalar.width
        low = -1 << width - 1 if signed_result else 0
        high = low + (1 << width) - 1
        clamps = saturate or "SaturatedConversion" in machine.module.decorations(inst.result)

        def convert(number):
            if clamps:
                return int(min(max(number, low), high))
            return int(number) if low <= int(number) <= high else POISON
        return componentwise(convert, signed=signed_source)(machine, inst, value)
    return handler


def _quantize_to_half(number):
    half = round_to_width(number, 16)
    return math.copysign(0, half) if abs(half) < 2 ** -14 else half


def _two_results(low, high, signed=False):
    """An operation such as OpIAddCarry, whose result is a struct of two members of the operands' type."""
    def handler(machine, inst, *operands):
        width = machine.type_of(inst.operands[0]).scalar.width
        if signed:
            operands = [as_signed(machine, name, value) for name, value in zip(inst.operands, operands)]

        def member(function):
            return zip_scalars(lambda a, b: POISON if POISON in (a, b) else function(a, b) % (1 << width), *operands)
        return member(low), member(lambda a, b: high(low(a, b) >> width))
    return handler


def dot(left, right):
    return sum(map(operator.mul, left, right))


def _integer_dot(left_signed, right_signed):
    def handler(machine, inst, left, right, packed_format=None):
        def components(name, value, signed):
            if POISON in scalars(value):
                return POISON
            width = 8 if packed_format else machine.type_of(name).scalar.width
            parts = value.to_bytes(4, "little") if packed_format else value
            return tuple(to_signed(part, width) if signed else part for part in parts)
        return whole(dot)(machine, inst, components(inst.operands[0], left, left_signed),
                          components(inst.operands[1], right, right_signed))
    return handler


def _dot_each(machine, inst, rows, vector):
    """Rounds at every step, as a GPU does, so that jitter reveals cancellation. Poison spoils only its own row."""
    scalar = machine.types[inst.type].scalar

    def rounded_dot(row):
        total = 0.0
        for a, b in zip(row, vector):
            product = POISON if POISON in (a, b) else machine.rounding.finish(a * b, scalar, inst)
            if POISON in (product, total):
                return POISON
            total = machine.rounding.finish(total + product, scalar, inst)
        return total
    return tuple(map(rounded_dot, rows))


def _select(condition, if_true, if_false):
    if condition is POISON:
        return zip_scalars(lambda a, b: a if a == b else POISON, if_true, if_false)
    if type(condition) is tuple:
        return tuple(map(_select, condition, if_true, if_false))
    return if_true if condition else if_false


def _reduce_bools(deciding):
    return lambda vector: deciding if deciding in vector else POISON if POISON in vector else not deciding


def _construct(machine, inst, *parts):
    return tuple(scalars(parts)) if machine.types[inst.type].kind == "Vector" else parts


def _shuffle(first, second, *indexes):
    both = first + second
    return tuple(both[index] if index < len(both) else POISON for index in indexes)


def _extract_dynamic(vector, index):
    return POISON if index is POISON or index >= len(vector) else vector[index]


def _insert_dynamic(vector, component, index):
    return (POISON,) * len(vector) if index is POISON or index >= len(vector) else insert(vector, (index,), component)


def moving(function):
    """Lifts a function that only moves values, and so needs neither types nor rounding."""
    return lambda machine, inst, *operands: function(*operands)


def _comparisons():
    relations = {"Equal": operator.eq, "NotEqual": operator.ne, "LessThan": operator.lt, "GreaterThan": operator.gt,
                 "LessThanEqual": operator.le, "GreaterThanEqual": operator.ge}
    for name, holds in relations.items():
        yield "FOrd" + name, componentwise(lambda a, b, holds=holds: a == a and b == b and holds(a, b))
        yield "FUnord" + name, componentwise(lambda a, b, holds=holds: a != a or b != b or holds(a, b))
        if "Than" in name:
            yield "U" + name, componentwise(holds)
            yield "S" + name, componentwise(holds, signed=True)
        else:
            yield "I" + name, componentwise(holds)
            yield "Logical" + name, componentwise(holds)


_multiply = componentwise(operator.mul)

OPERATIONS = {
    **dict(_comparisons()),
    "IAdd": _wrapping(componentwise(operator.add), operator.add),
    "ISub": _wrapping(componentwise(operator.sub), operator.sub),
    "IMul": _wrapping(_absorbing(operator.mul, 0), operator.mul),
    "SNegate": _wrapping(componentwise(operator.neg), operator.neg),
    "UDiv": componentwise(operator.floordiv),
    "UMod": componentwise(operator.mod),
    "SDiv": componentwise(_signed_divide, signed=True, with_width=True),
    "SRem": componentwise(_signed_remainder, signed=True, with_width=True),
    "SMod": componentwise(operator.mod, signed=True),
    "IAddCarry": _two_results(operator.add, abs),
    "ISubBorrow": _two_results(operator.sub, abs),
    "UMulExtended": _two_results(operator.mul, int),
    "SMulExtended": _two_results(operator.mul, int, signed=True),
    "SDot": _integer_dot(True, True),
    "UDot": _integer_dot(False, False),
    "SUDot": _integer_dot(True, False),

    "FAdd": componentwise(operator.add),
    "FSub": componentwise(operator.sub),
    "FMul": _multiply,
    "FDiv": componentwise(divide),
    "FRem": componentwise(math.fmod),
    "FMod": componentwise(operator.mod),
    "FNegate": componentwise(operator.neg),
    "FmaKHR": componentwise(lambda a, b, c: a * b + c),
    "VectorTimesScalar": _multiply,
    "MatrixTimesScalar": _multiply,
    "OuterProduct": lambda machine, inst, column, row: tuple(_multiply(machine, inst, column, each) for each in row),
    "Dot": lambda machine, inst, left, right: _dot_each(machine, inst, [left], right)[0],
    "VectorTimesMatrix": lambda machine, inst, vector, matrix: _dot_each(machine, inst, matrix, vector),
    "MatrixTimesVector": lambda machine, inst, matrix, vector: _dot_each(machine, inst, zip(*matrix), vector),
    "MatrixTimesMatrix": lambda machine, inst, left, right: tuple(
        _dot_each(machine, inst, zip(*left), column) for column in right),

    "Not": componentwise(operator.invert),
    "BitwiseAnd": _absorbing(operator.and_, 0),
    "BitwiseOr": componentwise(operator.or_),
    "BitwiseXor": componentwise(operator.xor),
    "ShiftLeftLogical": _wrapping(componentwise(_shift(operator.lshift), with_width=True), operator.lshift),
    "ShiftRightLogical": componentwise(_shift(operator.rshift), with_width=True),
    "ShiftRightArithmetic": componentwise(_shift(operator.rshift), signed=True, with_width=True),
    "BitFieldInsert": componentwise(_insert_bits, with_width=True),
    "BitFieldUExtract": componentwise(_extract_bits, with_width=True),
    "BitFieldSExtract": componentwise(_extract_signed_bits, with_width=True),
    "BitReverse": componentwise(lambda width, bits: int(f"{bits:0{width}b}"[::-1], 2), with_width=True),
    "BitCount": componentwise(int.bit_count),

    "LogicalNot": componentwise(operator.not_),
    # Only a select or a branch hides the poison of a shift that is out of range.
    "LogicalAnd": componentwise(operator.and_),
    "LogicalOr": componentwise(operator.or_),
    "Any": moving(_reduce_bools(True)),
    "All": moving(_reduce_bools(False)),
    "Select": moving(_select),
    "IsNan": componentwise(math.isnan),
    "IsInf": componentwise(math.isinf),
    "IsFinite": componentwise(math.isfinite),
    "SignBitSet": componentwise(lambda number: math.copysign(1, number) < 0),
    "Ordered": componentwise(lambda a, b: a == a and b == b),
    "Unordered": componentwise(lambda a, b: a != a or b != b),

    "UConvert": componentwise(int),
    "SConvert": componentwise(int, signed=True),
    "FConvert": componentwise(float),
    "ConvertUToF": componentwise(int),
    "ConvertSToF": componentwise(int, signed=True),
    "ConvertFToU": _to_integer(signed_result=False),
    "ConvertFToS": _to_integer(signed_result=True),
    "SatConvertSToU": _to_integer(signed_result=False, signed_source=True, saturate=True),
    "SatConvertUToS": _to_integer(signed_result=True, saturate=True),
    "QuantizeToF16": componentwise(_quantize_to_half),

    "Undef": lambda machine, inst: machine.types[inst.type].poison,
    "CopyObject": moving(lambda value: value),
    "CopyLogical": moving(lambda value: value),
    "ExpectKHR": moving(lambda value, expected: value),
    "CompositeConstruct": _construct,
    "CompositeConstructReplicateEXT": lambda machine, inst, part: (part,) * machine.types[inst.type].count,
    "CompositeExtract": moving(lambda value, *path: extract(value, path)),
    "CompositeInsert": moving(lambda part, value, *path: insert(value, path, part)),
    "VectorShuffle": moving(_shuffle),
    "VectorExtractDynamic": moving(_extract_dynamic),
    "VectorInsertDynamic": moving(_insert_dynamic),
    "Transpose": moving(lambda matrix: tuple(zip(*matrix))),
}
