"""The instructions that make, convert and follow pointers, atomics included."""
import operator

from . import layout
from .arithmetic import as_signed, moving
from .errors import Unsupported
from .memory import BytePointer, CellPointer, NowherePointer, retype, to_bits
from .values import POISON, scalars, to_signed

VOLATILE_ACCESS = 0x1


def _follow(machine, inst, pointer, *indexes):
    if pointer is POISON:
        return POISON
    for index in indexes:
        pointer = pointer.child(index)
    return pointer


def _step_and_follow(machine, inst, pointer, steps, *indexes):
    steps = as_signed(machine, inst.operands[1], steps)
    if steps is POISON or pointer is POISON:
        return POISON
    if isinstance(pointer, BytePointer):
        pointer = pointer.moved(steps * layout.array_stride(machine.type_of(inst.operands[0])))
    elif isinstance(pointer, CellPointer) and steps:
        pointer = _sibling(pointer, steps)
    return _follow(machine, inst, pointer, *indexes)


def _sibling(pointer, steps):
    if pointer.path:
        *parent, index = pointer.path
        array = CellPointer(pointer.region, tuple(parent), None).read()
        if 0 <= index + steps < len(array):
            return CellPointer(pointer.region, (*parent, index + steps), pointer.type, pointer.volatile)
    return NowherePointer(pointer.type)


def _pointer_difference(machine, inst, left, right):
    if isinstance(left, BytePointer) and isinstance(right, BytePointer):
        steps = (left.offset - right.offset) // layout.array_stride(machine.type_of(inst.operands[0]))
    elif isinstance(left, CellPointer) and isinstance(right, CellPointer) and left.path and right.path:
        steps = left.path[-1] - right.path[-1]
    else:
        return POISON
    return machine.rounding.finish(steps, machine.types[inst.type], inst)


def _load(machine, inst, pointer, access=0, *_):
    if pointer is POISON:
        return machine.types[inst.type].poison
    return machine.load(pointer, access & VOLATILE_ACCESS)


def _store(machine, inst, pointer, value, access=0, *_):
    machine.store(pointer, value, access & VOLATILE_ACCESS)


def _copy(machine, inst, target, source, access=0, *_):
    value = machine.type_of(inst.operands[1]).element.poison if source is POISON else machine.load(source)
    machine.store(target, value, access & VOLATILE_ACCESS)


def _copy_sized(machine, inst, target, source, size, *_):
    if not (isinstance(target, BytePointer) and isinstance(source, BytePointer)) or size is POISON:
        raise Unsupported("OpCopyMemorySized without byte addresses")
    machine.spend(size)
    target.region.copy(target.offset, source.region, source.offset, size)


def _array_length(machine, inst, pointer, member):
    identity = pointer and pointer.identity()
    return 1 + int(8 * machine.world.fraction("length", identity)) if identity else POISON


def _bitcast(machine, inst, value):
    """Also converts between pointers and integers, which truncates or zero-extends."""
    source, target = machine.type_of(inst.operands[0]).scalar, machine.types[inst.type]
    if source.kind == target.kind == "Pointer" and isinstance(value, BytePointer):
        return retype(value, target)
    bits = poisoned = 0
    for index, scalar in enumerate(scalars(value)):
        part = to_bits(scalar, source)
        if part is POISON:
            poisoned |= (1 << source.width) - 1 << index * source.width
        else:
            bits |= part << index * source.width

    def make(scalar, path):
        shift, mask = sum(path) * scalar.width, (1 << scalar.width) - 1
        return POISON if poisoned >> shift & mask else machine.space.from_bits(bits >> shift & mask, scalar)
    return target.build(make)


def _atomic(update, signed=False):
    """`update(old, *operands)` gives the new value. The operands are those after the scope and semantics."""
    def handler(machine, inst, pointer, scope, semantics, *operands):
        if any(isinstance(operand, (list, tuple)) for operand in operands):
            raise Unsupported(f"{inst.name} on a vector")
        old = machine.types[inst.type].poison if pointer is POISON else pointer.read()
        machine.effects.record(inst.name, pointer, scope, semantics, *operands)
        numbers = (old, *operands)
        if POISON in numbers:
            new = POISON
        else:
            scalar = machine.types[inst.type]
            new = update(*(to_signed(number, scalar.width) if signed else number for number in numbers))
            new = machine.rounding.finish(new, scalar, inst)
        machine.store(pointer, new)
        return old
    return handler


def _atomic_load(machine, inst, pointer, scope, semantics):
    # Not recorded, since an unused relaxed load may be removed.
    return machine.types[inst.type].poison if pointer is POISON else pointer.read()


def _atomic_store(machine, inst, pointer, scope, semantics, value):
    machine.effects.record(inst.name, pointer, scope, semantics, value)
    machine.store(pointer, value)


def _compare_pointers(relation):
    return moving(lambda left, right: POISON if left is POISON or right is POISON else relation(left, right))


_compare_exchange = _atomic(lambda old, unequal_semantics, new, expected: new if old == expected else old)

OPERATIONS = {
    "AccessChain": _follow,
    "InBoundsAccessChain": _follow,
    "PtrAccessChain": _step_and_follow,
    "InBoundsPtrAccessChain": _step_and_follow,
    "PtrEqual": _compare_pointers(operator.eq),
    "PtrNotEqual": _compare_pointers(operator.ne),
    "PtrDiff": _pointer_difference,
    "Load": _load,
    "Store": _store,
    "CopyMemory": _copy,
    "CopyMemorySized": _copy_sized,
    "ArrayLength": _array_length,
    "Bitcast": _bitcast,
    "ConvertPtrToU": _bitcast,
    "ConvertUToPtr": _bitcast,
    "PtrCastToGeneric": moving(lambda pointer: pointer),
    "GenericCastToPtr": moving(lambda pointer: pointer),

    "AtomicLoad": _atomic_load,
    "AtomicStore": _atomic_store,
    "AtomicExchange": _atomic(lambda old, new: new),
    "AtomicCompareExchange": _compare_exchange,
    "AtomicCompareExchangeWeak": _compare_exchange,
    "AtomicIIncrement": _atomic(lambda old: old + 1),
    "AtomicIDecrement": _atomic(lambda old: old - 1),
    "AtomicIAdd": _atomic(operator.add),
    "AtomicISub": _atomic(operator.sub),
    "AtomicSMin": _atomic(min, signed=True),
    "AtomicSMax": _atomic(max, signed=True),
    "AtomicUMin": _atomic(min),
    "AtomicUMax": _atomic(max),
    "AtomicAnd": _atomic(operator.and_),
    "AtomicOr": _atomic(operator.or_),
    "AtomicXor": _atomic(operator.xor),
    "AtomicFAddEXT": _atomic(operator.add),
    "AtomicFMinEXT": _atomic(min),
    "AtomicFMaxEXT": _atomic(max),
}
