"""Memory, and the kinds of pointer into it.

A pointer has `type` (its pointee), `region`, `volatile`, and the methods `child`, `read`, `write` and `identity`.
An identity is comparable between modules, or is None for memory that belongs to the invocation.
"""
import collections

from . import layout
from .errors import Undefined, Unsupported
from .values import POISON, Handle, Type, extract, float_from_bits, float_to_bits, insert, leaves, scalars


class Region:
    """`key` names memory that the outside world can see. `watchers` are called after each write."""

    def __init__(self, key):
        self.key = key
        self.watchers = {}

    def notify(self):
        for watcher in self.watchers.values():
            watcher()


class Cell(Region):
    """A variable without a byte layout."""

    def __init__(self, value, key=None):
        super().__init__(key)
        self.initial = self.value = value

    def changes(self):
        if self.value is self.initial:
            return {}
        return {path: now for (path, now), before in zip(leaves(self.value), scalars(self.initial)) if now != before}


_Stored = collections.namedtuple("_Stored", "offset type value")
_BYTE = Type("Int", {}, width=8)


class Bytes(Region):
    """Byte-addressed memory. Scalars are kept whole where possible, so that floats can be compared as floats."""

    def __init__(self, space, key, base):
        super().__init__(key)
        self.space = space
        self.base = base
        self._stored = {}  # the _Stored that covers each written byte

    def read(self, offset, scalar_type):
        covering = [self._stored.get(offset + byte) for byte in range(layout.size_of(scalar_type))]
        first = covering[0]
        if all(each is first for each in covering):
            if first is None:
                return self._initial(offset, scalar_type)
            if first.offset == offset and first.type.signature == scalar_type.signature:
                return retype(first.value, scalar_type)
        unwritten = _Stored(offset, scalar_type, self._initial(offset, scalar_type))
        parts = [_byte_of(each or unwritten, offset + byte) for byte, each in enumerate(covering)]
        return POISON if POISON in parts else self.space.from_bits(int.from_bytes(parts, "little"), scalar_type)

    def write(self, offset, scalar_type, value):
        stored = _Stored(offset, scalar_type, value)
        for byte in range(layout.size_of(scalar_type)):
            self._stored[offset + byte] = stored

    def copy(self, offset, source, source_offset, size):
        parts = [source.read(source_offset + byte, _BYTE) for byte in range(size)]
        for byte, part in enumerate(parts):
            self.write(offset + byte, _BYTE, part)
        self.notify()

    def changes(self):
        changes = {}
        for offset, stored in self._stored.items():
            span = range(stored.offset, stored.offset + layout.size_of(stored.type))
            if any(self._stored[byte] is not stored for byte in span):
                changes[offset, ] = _byte_of(stored, offset)
            elif offset == stored.offset and stored.value != self._initial(offset, stored.type):
                changes[offset, ] = stored.value
        return changes

    def _initial(self, offset, scalar_type):
        return POISON if self.key is None else self.space.seeded(scalar_type, self.key, offset)


def _byte_of(stored, offset):
    bits = to_bits(stored.value, stored.type)
    return POISON if bits is POISON else bits >> 8 * (offset - stored.offset) & 0xFF


def to_bits(value, scalar_type):
    if value is POISON or isinstance(value, NowherePointer):
        return POISON
    if scalar_type.kind == "Float":
        return float_to_bits(value, scalar_type.width)
    if isinstance(value, BytePointer):
        return (value.region.base + value.offset) % (1 << scalar_type.width)
    if not isinstance(value, int):
        raise Unsupported(f"the bits of a value of type {scalar_type.kind}")
    return int(value)


def retype(value, value_type):
    """Views a pointer as one of another type, and leaves other values alone."""
    if isinstance(value, BytePointer):
        return BytePointer(value.region, value.offset, value_type.element)
    return value


class AddressSpace:
    """Gives each Bytes region an address, so that pointers and integers convert both ways."""

    def __init__(self, world, address_bits):
        self.world = world
        self.shared = {}  # the regions that the outside world can see, by key
        self._by_base = {}
        self._region_size = 1 << address_bits * 5 // 8
        self._region_count = (1 << address_bits) // self._region_size

    def buffer(self, key):
        """The region behind a binding. Logical pointers have no address, and neither has this."""
        if key not in self.shared:
            self.shared[key] = Bytes(self, key, 0)
        return self.shared[key]

    def allocate(self):
        """Memory of the invocation's own, in the upper half of the space, where no seeded pointer leads."""
        base = (self._region_count // 2 + len(self._by_base)) * self._region_size
        region = self._by_base[base] = Bytes(self, None, base)
        return region

    def from_bits(self, bits, scalar_type):
        if scalar_type.kind == "Float":
            return float_from_bits(bits, scalar_type.width)
        if scalar_type.kind != "Pointer":
            return bool(bits) if scalar_type.kind == "Bool" else bits
        base = bits - bits % self._region_size
        if base not in self._by_base:
            key = ("address", hex(base))
            self._by_base[base] = self.shared[key] = Bytes(self, key, base)
        return BytePointer(self._by_base[base], bits - base, scalar_type.element)

    def seeded(self, scalar_type, *key):
        if scalar_type.kind != "Pointer":
            return self.world.scalar(scalar_type, *key)
        region = 1 + int(self.world.fraction(*key) * (self._region_count // 2 - 1))
        return self.from_bits(region * self._region_size, scalar_type)


class Pointer:
    region = None
    volatile = False

    def identity(self):
        return None

    def _in_range(self, index):
        return index is not POISON and (self.type.count is None or index < self.type.count)

    def _child_is_volatile(self, index):
        return self.volatile or (self.type.kind == "Struct" and "Volatile" in self.type.members[index].decorations)


class NowherePointer(Pointer):
    """A logical null, or the result of an index out of range."""

    def __init__(self, pointee):
        self.type = pointee

    def __eq__(self, other):
        return isinstance(other, NowherePointer)

    def child(self, index):
        return NowherePointer(self.type.child(index))

    def read(self):
        return self.type.poison

    def write(self, value):
        raise Undefined("a store out of bounds")


class CellPointer(Pointer):
    def __init__(self, cell, path, pointee, volatile=False):
        self.region, self.path, self.type, self.volatile = cell, path, pointee, volatile

    def __eq__(self, other):
        return isinstance(other, CellPointer) and self.region is other.region and self.path == other.path

    def identity(self):
        return self.region.key and (self.region.key, self.path)

    def child(self, index):
        if not self._in_range(index):
            return NowherePointer(self.type.element)
        return CellPointer(self.region, self.path + (index,), self.type.child(index), self._child_is_volatile(index))

    def read(self):
        return extract(self.region.value, self.path) if self.path else self.region.value

    def write(self, value):
        self.region.value = insert(self.region.value, self.path, value)
        self.region.notify()


class BytePointer(Pointer):
    def __init__(self, region, offset, pointee, volatile=False, member_decorations=None):
        self.region, self.offset, self.type, self.volatile = region, offset, pointee, volatile
        self.member_decorations = member_decorations or {}

    def __eq__(self, other):
        return isinstance(other, BytePointer) and self.region is other.region and self.offset == other.offset

    def identity(self):
        return self.region.key and (self.region.key, self.offset)

    def moved(self, distance):
        return BytePointer(self.region, self.offset + distance, self.type, self.volatile, self.member_decorations)

    def child(self, index):
        if not self._in_range(index):
            return NowherePointer(self.type.element)
        offset = self.offset + layout.child_offset(self.type, index, self.member_decorations)
        decorations = self.type.members[index].decorations if self.type.kind == "Struct" else self.member_decorations
        return BytePointer(self.region, offset, self.type.child(index), self._child_is_volatile(index), decorations)

    def read(self):
        return self.type.build(lambda scalar, path: self.region.read(self._offset_of(path), scalar))

    def write(self, value):
        self.type.build(lambda scalar, path: self.region.write(self._offset_of(path), scalar, extract(value, path)))
        self.region.notify()

    def _offset_of(self, path):
        pointer = self
        for index in path:
            pointer = pointer.child(index)
        return pointer.offset


def is_block(value_type):
    return "Block" in value_type.decorations or "BufferBlock" in value_type.decorations


def descriptor_count(value_type):
    if is_block(value_type) or not value_type.is_composite:
        return 1
    if value_type.kind == "Struct":
        return sum(descriptor_count(member.type) for member in value_type.members)
    return (value_type.count or 1) * descriptor_count(value_type.element)


class DescriptorPointer(Pointer):
    """Points at an image, a sampler or the like, or at an array or struct of descriptors.

    Element n of an array at binding b is the same resource as a variable at binding b + n, so arrays may be split.
    """

    def __init__(self, space, binding, element, pointee, volatile):
        self.space, self.binding, self.element, self.type, self.volatile = space, binding, element, pointee, volatile

    def identity(self):
        descriptor_set, binding = self.binding
        if self.element and self.binding in self.space.world.unsplittable:
            return ("binding", descriptor_set, binding, self.element)
        return ("binding", descriptor_set, binding + self.element)

    def resolved(self):
        """A pointer to the buffer's bytes, once the indexes have singled out one buffer."""
        if is_block(self.type):
            return BytePointer(self.space.buffer(self.identity()), 0, self.type, self.volatile)
        return self

    def child(self, index):
        if not self._in_range(index):
            return NowherePointer(self.type.element)
        if self.type.kind == "Struct":
            skipped = sum(descriptor_count(member.type) for member in self.type.members[:index])
        else:
            skipped = index * descriptor_count(self.type.element)
        return DescriptorPointer(
            self.space, self.binding, self.element + skipped, self.type.child(index), self.volatile).resolved()

    def read(self):
        if self.type.is_composite:
            return tuple(self.child(index).read() for index in range(self.type.count))
        return self.space.world.scalar(self.type, *self.identity())

    def write(self, value):
        raise Undefined("a store to a descriptor")


def comparable(scalar):
    """A scalar in a form that means the same in another module. POISON if it has none."""
    if isinstance(scalar, Pointer):
        identity = scalar.identity()
        return Handle(identity) if identity else POISON
    return scalar
