"""Types, and how their values are held.

An integer is an unsigned Python int, a float is a Python float already rounded to its width, and a composite is a
tuple. Any scalar may be POISON, which stands for every undefined value.
"""
import collections
import functools
import math
import struct

from .errors import Unsupported

POISON = None
MAX_SCALARS = 1 << 17
_FLOAT_FORMATS = {16: (struct.Struct("<e"), 10), 32: (struct.Struct("<f"), 23), 64: (struct.Struct("<d"), 52)}


class Handle:
    """An opaque value, such as an image: what it is, and the numbers that its state depends on."""

    def __init__(self, name, state=()):
        self.name = name
        self.state = state

    def __eq__(self, other):
        return isinstance(other, Handle) and self.name == other.name

    def __hash__(self):
        return hash(self.name)

    def __repr__(self):
        return f"<{self.name}>"


Member = collections.namedtuple("Member", "type decorations")


class Type:
    """`kind` is the opcode's name without "OpType". `element` is also a pointer's pointee."""

    def __init__(self, kind, decorations, width=None):
        self.kind = kind
        self.decorations = decorations
        self.width = width
        self.element = self.count = self.storage = None
        self.members = ()

    @functools.cached_property
    def is_composite(self):
        return self.kind in ("Vector", "Matrix", "Array", "RuntimeArray", "Struct")

    @functools.cached_property
    def scalar(self):
        return self.element.scalar if self.kind in ("Vector", "Matrix") else self

    @functools.cached_property
    def scalar_count(self):
        if self.kind == "Struct":
            return sum(member.type.scalar_count for member in self.members)
        return (self.count or 0) * self.element.scalar_count if self.is_composite else 1

    @functools.cached_property
    def signature(self):
        """Equal for types of the same shape, in any module."""
        if self.kind == "Struct":
            return tuple(member.type.signature for member in self.members)
        return (self.count, self.element.signature) if self.is_composite else f"{self.kind}{self.width or ''}"

    @functools.cached_property
    def poison(self):
        if self.kind == "Array" and self.count and self.scalar_count <= MAX_SCALARS:
            return (self.element.poison,) * self.count
        return self.build(lambda scalar, path: POISON)

    def child(self, index):
        return self.members[index].type if self.kind == "Struct" else self.element

    def build(self, make_scalar, path=()):
        """A value of this type, from make_scalar(type, index path)."""
        if not self.is_composite:
            return make_scalar(self, path)
        if self.count is None or self.scalar_count > MAX_SCALARS:
            raise Unsupported(f"a value of more than {MAX_SCALARS} scalars")
        return tuple(self.child(index).build(make_scalar, path + (index,)) for index in range(self.count))


def leaves(value, path=()):
    """Yields (index path, scalar) for each scalar of a value."""
    if type(value) is not tuple:
        yield path, value
    elif tuple in map(type, value):
        for index, part in enumerate(value):
            yield from leaves(part, path + (index,))
    else:
        yield from zip([path + (index,) for index in range(len(value))], value)


def scalars(value):
    if type(value) is not tuple:
        return [value]
    return [scalar for part in value for scalar in scalars(part)]


def extract(value, path):
    for index in path:
        value = value[index]
    return value


def insert(value, path, part):
    if not path:
        return part
    index = path[0]
    return value[:index] + (insert(value[index], path[1:], part),) + value[index + 1:]


def zip_scalars(function, *values):
    """Applies a function to matching scalars of composites. A scalar among them goes with every component."""
    for value in values:
        if type(value) is tuple:
            columns = [each if type(each) is tuple else (each,) * len(value) for each in values]
            return tuple(zip_scalars(function, *parts) for parts in zip(*columns))
    return function(*values)


def to_signed(number, width):
    return number - (1 << width) if number is not POISON and number >> width - 1 else number


def round_to_width(number, width):
    """Rounds a double to nearest, ties to even."""
    packing = _FLOAT_FORMATS[width][0]
    try:
        return packing.unpack(packing.pack(number))[0]
    except OverflowError:
        return math.copysign(math.inf, number)


def mantissa_bits(width):
    return _FLOAT_FORMATS[width][1]


def float_from_bits(bits, width):
    packing, mantissa = _FLOAT_FORMATS[width]
    number = packing.unpack(bits.to_bytes(width // 8, "little"))[0]
    if number != number and width < 64:  # widened by hand, because the host would quiet it or drop its payload
        return float_from_bits((bits >> width - 1) << 63 | 0x7FF << 52 | bits % (1 << mantissa) << 52 - mantissa, 64)
    return number


def float_to_bits(number, width):
    packing, mantissa = _FLOAT_FORMATS[width]
    if number != number and width < 64:
        wide = float_to_bits(number, 64)
        return (wide >> 63) << width - 1 | float_to_bits(math.inf, width) | wide % (1 << 52) >> 52 - mantissa
    return int.from_bytes(packing.pack(number), "little")
