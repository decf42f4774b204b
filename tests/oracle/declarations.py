"""Gives a machine its types, constants and variables."""
from .errors import Unsupported
from .memory import BytePointer, Cell, CellPointer, DescriptorPointer, NowherePointer, descriptor_count, is_block
from .values import POISON, Member, Type, float_from_bits

_DESCRIPTOR_CLASSES = ("Uniform", "UniformConstant", "StorageBuffer", "AtomicCounter")
_CALLER_CLASSES = ("IncomingRayPayloadKHR", "IncomingCallableDataKHR", "HitAttributeKHR", "TaskPayloadWorkgroupEXT")
_INTERFACE_DECORATIONS = ("BuiltIn", "Location", "Component", "Index", "Patch", "Stream")


def declare_type(machine, inst):
    module, kind, operands = machine.module, inst.name.removeprefix("Type"), inst.operands
    if kind == "ForwardPointer":
        machine.types[operands[0]] = Type("Pointer", module.decorations(operands[0]), module.address_bits)
        return
    if kind == "Float" and len(operands) > 1:
        raise Unsupported(f"the float encoding {operands[1]}")
    if "Cooperative" in kind or kind in ("VectorIdEXT", "UntypedPointerKHR"):
        raise Unsupported(f"Op{inst.name}")
    new = machine.types.get(inst.result) or Type(kind, module.decorations(inst.result))
    if kind in ("Int", "Float"):
        new.width = operands[0]
    elif kind in ("Vector", "Matrix"):
        new.element, new.count = machine.types[operands[0]], operands[1]
    elif kind == "Array":
        new.element, new.count = machine.types[operands[0]], machine.globals[operands[1]]
    elif kind == "RuntimeArray":
        new.element = machine.types[operands[0]]
    elif kind == "Struct":
        new.members = [Member(machine.types[member], module.decorations(inst.result, index))
                       for index, member in enumerate(operands)]
        new.count = len(operands)
    elif kind == "Pointer":
        new.storage, new.element, new.width = operands[0], machine.types[operands[1]], module.address_bits
    machine.types[inst.result] = new


def is_physical(module, pointer_type):
    """Whether pointers of a type are data, with an address, rather than names for variables."""
    return module.is_kernel or pointer_type.storage == "PhysicalStorageBuffer"


def _number(machine, inst, bits):
    scalar = machine.types[inst.type]
    bits %= 1 << scalar.width
    return float_from_bits(bits, scalar.width) if scalar.kind == "Float" else bits


def _null(machine, inst):
    def zero(scalar, path):
        if scalar.kind == "Pointer" and not is_physical(machine.module, scalar):
            return NowherePointer(scalar.element)
        return machine.space.from_bits(0, scalar) if scalar.kind in ("Int", "Float", "Bool", "Pointer") else POISON
    return machine.types[inst.type].build(zero)


def _specializable(constant):
    def handler(machine, inst, *operands):
        default, spec_id = constant(machine, inst, *operands), machine.module.decorations(inst.result).get("SpecId")
        return default if spec_id is None else machine.world.spec_constant(machine.types[inst.type], spec_id, default)
    return handler


def _without_arrays(value_type):
    while value_type.kind in ("Array", "RuntimeArray"):
        value_type = value_type.element
    return value_type


def _interface_key(storage, decorations, pointee):
    """Names an interface variable by its decorations, or by its first member's."""
    for source in (decorations, *(member.decorations for member in _without_arrays(pointee).members[:1])):
        if "BuiltIn" in source or "Location" in source:
            return (storage, *(f"{name} {source[name]}" for name in _INTERFACE_DECORATIONS if name in source))
    return (storage,)


def _own_memory(machine, pointee, value, volatile):
    if not machine.module.is_kernel:
        return CellPointer(Cell(value), (), pointee, volatile)
    pointer = BytePointer(machine.space.allocate(), 0, pointee, volatile)  # kernels may cast and offset any pointer
    if value is not pointee.poison:
        pointer.write(value)
    return pointer


def _interface_variable(machine, storage, decorations, pointee, initializer):
    key, effects = _interface_key(storage, decorations, pointee), machine.effects
    if storage == "Input" and "BuiltIn" in decorations:
        value = machine.world.built_in(pointee, decorations["BuiltIn"])
    elif storage in ("Input", "TileImageEXT"):
        value = machine.seeded(pointee, *key, *machine.world.lane)
    elif storage in _CALLER_CLASSES:
        key = (storage,)
        value = machine.seeded(pointee, *key)
    elif storage in ("Output", "RayPayloadKHR", "CallableDataKHR"):
        value = pointee.poison
    else:
        raise Unsupported(f"the storage class {storage}")
    pointer = CellPointer(Cell(value, key), (), pointee, "Volatile" in decorations)
    if initializer:
        pointer.write(*initializer)
    if storage == "Output":
        effects.outputs.append(pointer)
    elif storage in _CALLER_CLASSES:
        effects.shared.append(pointer)
    elif "Location" in decorations:
        effects.payloads[storage, decorations["Location"]] = pointer
    return pointer


def _variable(machine, inst, storage, *initializer):
    pointee, decorations = machine.types[inst.type].element, machine.module.decorations(inst.result)
    volatile = "Volatile" in decorations
    if storage in ("Function", "Private") or (storage == "UniformConstant" and initializer):
        return _own_memory(machine, pointee, initializer[0] if initializer else pointee.poison, volatile)
    if storage == "Workgroup" and not is_block(pointee):
        value = initializer[0] if initializer else machine.seeded(pointee, storage, pointee.signature)
        machine.effects.workgroup.append(_own_memory(machine, pointee, value, volatile))
        return machine.effects.workgroup[-1]
    if storage in ("PushConstant", "ShaderRecordBufferKHR", "Workgroup"):
        return BytePointer(machine.space.buffer((storage,)), 0, pointee, volatile)
    if storage in _DESCRIPTOR_CLASSES:
        pointer = DescriptorPointer(machine.space, _binding(decorations), 0, pointee, volatile)
        if storage == "UniformConstant" or is_block(_without_arrays(pointee)):
            return pointer.resolved()
        return BytePointer(machine.space.buffer(pointer.identity()), 0, pointee, volatile)
    pointer = _interface_variable(machine, storage, decorations, pointee, initializer)
    members = (member.decorations for member in _without_arrays(pointee).members)
    if inst.result in machine.entry.interface and any("PassthroughNV" in each for each in (decorations, *members)):
        machine.effects.pass_through(pointer)
    return pointer


def is_descriptor_array(module, variable):
    pointer = module.definitions.get(variable.type)
    return (variable.operands[0] in _DESCRIPTOR_CLASSES and pointer is not None and pointer.name == "TypePointer"
            and getattr(module.definitions.get(pointer.operands[1]), "name", None) in ("TypeArray", "TypeRuntimeArray"))


def _binding(decorations):
    return decorations.get("DescriptorSet", 0), decorations.get("Binding", decorations.get("Location", 0))


def unsplittable_descriptors(machine):
    """The (set, binding) of each descriptor array whose elements would run into another binding, or have no end."""
    pointees = [(_binding(machine.module.decorations(inst.result)), machine.types[inst.type].element)
                for inst in machine.module.named("Variable")
                if inst.operands[0] in _DESCRIPTOR_CLASSES and inst.type in machine.types]
    taken = {binding for binding, _ in pointees}
    return {(group, first) for (group, first), pointee in pointees
            if pointee.kind == "RuntimeArray"
            or any(group == other_group and first < other < first + descriptor_count(pointee)
                   for other_group, other in taken)}


def entry_argument(machine, parameter, index):
    """An argument of a kernel or an exported function."""
    parameter_type, key = machine.types[parameter.type], ("argument", index)
    if parameter_type.kind != "Pointer" or is_physical(machine.module, parameter_type):
        return machine.seeded(parameter_type, *key)
    pointee = parameter_type.element
    machine.effects.shared.append(CellPointer(Cell(machine.seeded(pointee, *key), key), (), pointee))
    return machine.effects.shared[-1]


_CONSTANTS = {
    "Constant": _number,
    "ConstantTrue": lambda machine, inst: True,
    "ConstantFalse": lambda machine, inst: False,
    "ConstantComposite": lambda machine, inst, *parts: parts,
    "ConstantCompositeReplicateEXT": lambda machine, inst, part: (part,) * machine.types[inst.type].count,
}

OPERATIONS = {
    **_CONSTANTS,
    **{"Spec" + name: _specializable(handler) for name, handler in _CONSTANTS.items()},
    "ConstantNull": _null,
    "String": lambda machine, inst, text: text,
    "Variable": _variable,
}
