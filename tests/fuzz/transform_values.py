"""Transformations of values, memory accesses and types. Each returns whether it applied at the site."""

from __future__ import annotations

from fuzz.assembly import Assembly, Inst
from fuzz.sites import Site

# Their operands are plain values, which need not be constants.
VALUE_USERS = ("OpStore", "OpIAdd", "OpISub", "OpIMul", "OpBitwiseAnd", "OpBitwiseXor", "OpIEqual", "OpSLessThan",
               "OpCompositeExtract", "OpCompositeConstruct", "OpCompositeInsert", "OpVectorShuffle", "OpSelect",
               "OpReturnValue", "OpBranchConditional", "OpSwitch", "OpFunctionCall")
CARRYING = {"OpIAdd": ("OpIAddCarry",), "OpISub": ("OpISubBorrow",), "OpIMul": ("OpUMulExtended", "OpSMulExtended")}
NEUTRAL = (("OpIAdd", 0), ("OpISub", 0), ("OpIMul", 1), ("OpBitwiseOr", 0), ("OpBitwiseXor", 0), ("OpSDiv", 1),
           ("OpShiftRightArithmetic", 0))


def part_types(defined: dict[str, Inst], type_id: str) -> list[str]:
    """The types of a composite's parts. Anything else has none."""
    inst = defined[type_id]
    if inst.op == "OpTypeStruct":
        return inst.args
    if inst.op in ("OpTypeVector", "OpTypeMatrix"):
        return inst.args[:1] * int(inst.args[1])
    return inst.args[:1] * int(defined[inst.args[1]].args[0]) if inst.op == "OpTypeArray" else []


def _through_memory(site: Site, value: str, value_type: str) -> str:
    variable = site.variable(value_type, site.rng.choice(("Function", "Private")))
    site.store(variable, value)
    return site.emit("OpLoad", value_type, variable)


def _composite_synonym(site: Site, value: str, value_type: str, parts: list[str]) -> str:
    if site.defined[value_type].op == "OpTypeVector" and site.chance(0.5):
        if site.chance(0.5):
            picks = (str(index + len(parts) * site.chance(0.5)) for index in range(len(parts)))
            return site.emit("OpVectorShuffle", value_type, value, value, *picks)
        index = site.emit("OpUMod", site.module.uint, site.unknown_number(), site.module.number(len(parts)))
        return site.emit("OpVectorInsertDynamic", value_type, value,
                         site.emit("OpVectorExtractDynamic", parts[0], value, index), index)
    extracted = [site.emit("OpCompositeExtract", part, value, str(index)) for index, part in enumerate(parts)]
    if site.chance(0.4):
        return site.emit("OpCompositeConstruct", value_type, *extracted)
    whole = site.rng.choice((site.module.null(value_type), site.module.declare("OpUndef", result_type=value_type)))
    for position in site.rng.sample(range(len(parts)), len(parts)):
        whole = site.emit("OpCompositeInsert", value_type, extracted[position], whole, str(position))
    return whole


def _scalar_synonym(site: Site, value: str, value_type: str) -> str:
    module = site.module
    if value_type in (module.int, module.uint) and site.chance(0.6):
        op, number = site.rng.choice(NEUTRAL)
        # SPIR-V lets the signedness of these operands differ from the result's.
        other = site.rng.choice((module.int, module.uint))
        result = site.emit(op, other, value, module.number(number, site.rng.choice((module.int, module.uint))))
        return result if other == value_type else site.emit("OpIAdd", value_type, module.null(other), result)
    if site.chance(0.5):
        return site.emit("OpSelect", value_type, site.condition(True), value, module.null(value_type))
    pair = module.declare("OpTypeVector", value_type, "2")
    return site.emit("OpCompositeExtract", value_type,
                     site.emit("OpCompositeConstruct", pair, module.null(value_type), value), "1")


def _has_layout(site: Site, type_id: str) -> bool:
    return (any(inst.args[0] == type_id and inst.op != "OpName" for inst in site.module.annotations)
            or any(_has_layout(site, part) for part in part_types(site.defined, type_id)))


def use_synonym(site: Site) -> bool:
    user = site.move_to(lambda inst: inst.op in VALUE_USERS and any(map(site.is_data, inst.args)))
    if user is None:
        return False
    position = site.rng.choice([index for index, arg in enumerate(user.args) if site.is_data(arg)])
    value = user.args[position]
    value_type = site.defined[value].type
    if site.chance(0.15):
        user.args[position] = site.emit("OpCopyObject", value_type, value)
    elif site.chance(0.2) and not _has_layout(site, value_type):
        user.args[position] = _through_memory(site, value, value_type)
    elif parts := part_types(site.defined, value_type):
        user.args[position] = _composite_synonym(site, value, value_type, parts)
    else:
        user.args[position] = _scalar_synonym(site, value, value_type)
    return True


def copy_pointer(site: Site) -> bool:
    """An access goes through an OpCopyObject, or through a chain without indexes."""
    user = site.move_to(lambda inst: inst.op in ("OpLoad", "OpStore", "OpAccessChain", "OpCopyMemory"))
    if user:
        op = site.rng.choice(("OpCopyObject", "OpAccessChain", "OpInBoundsAccessChain"))
        original = user.args[0]
        user.args[0] = site.emit(op, site.defined[original].type, original)
        site.module.annotations += [Inst(inst.op, [user.args[0], "NonUniform"]) for inst in site.module.annotations
                                    if inst.args == [original, "NonUniform"]]
    return user is not None


def swap_copies(site: Site) -> bool:
    """Trades OpCopyObject, OpCopyMemory and pairs of a load and a store for one another."""
    inst = site.move_to(lambda inst: inst.op in ("OpLoad", "OpStore", "OpCopyMemory")
                        or (inst.op == "OpCopyObject" and site.is_data(inst.result)))
    if inst is None or "Aligned" in inst.args:
        return False
    value_type = inst.type or site.pointee(inst.args[0])
    if not site.is_plain(value_type):
        return False
    previous = site.block.insts[site.index - 1]
    if inst.op == "OpCopyMemory":
        inst.op, inst.args = "OpStore", [inst.args[0], site.emit("OpLoad", value_type, inst.args[1])]
    elif inst.op == "OpStore" and previous.op == "OpLoad" and previous.args[1:] == [] and (
            previous.result == inst.args[1]):
        inst.op, inst.args = "OpCopyMemory", [inst.args[0], previous.args[0]]
    elif _has_layout(site, value_type):
        return False
    elif inst.op == "OpCopyObject":
        inst.args = [_through_memory(site, inst.args[0], value_type)]
    elif inst.op == "OpLoad":
        temporary = site.variable(value_type)
        site.insert(Inst("OpCopyMemory", [temporary, inst.args[0]]))
        inst.args = [temporary]
    else:
        temporary = site.variable(value_type)
        site.store(temporary, inst.args[1])
        inst.op, inst.args = "OpCopyMemory", [inst.args[0], temporary]
    return True


def add_clamped_access(site: Site) -> bool:
    """Loads an element at an unknown index, and may store it back."""
    module = site.module
    variables = [each for each in site.own_variables() if part_types(site.defined, site.pointee(each.result))]
    if not variables:
        return False
    variable = site.rng.choice(variables)
    pointer, found = variable.result, site.pointee(variable.result)
    while parts := part_types(site.defined, found):
        position = site.rng.randrange(len(parts))
        index = module.number(position)
        if site.defined[found].op != "OpTypeStruct":
            index = site.emit("OpExtInst", module.uint, module.glsl(), "UMin", site.unknown_number(), index)
        found = parts[position]
        pointer = site.emit("OpAccessChain", module.declare("OpTypePointer", variable.args[0], found), pointer, index)
    value = site.emit("OpLoad", found, pointer)
    if site.chance(0.7):
        site.store(pointer, value)
    return True


def add_initializer(site: Site) -> bool:
    """The program reads no variable before writing it."""
    variables = [each for each in site.own_variables() if each.args == ["Function"]]
    if variables:
        variable = site.rng.choice(variables)
        variable.args.append(site.module.null(site.pointee(variable.result)))
    return bool(variables)


def use_carrying_arithmetic(site: Site) -> bool:
    module = site.module
    inst = site.move_to(lambda inst: inst.op in CARRYING and inst.type in (module.int, module.uint)
                        and not site.is_decorated(inst))
    if inst is None:
        return False
    operands = [arg if site.defined[arg].type == module.uint else site.emit("OpBitcast", module.uint, arg)
                for arg in inst.args]
    pair = site.emit(site.rng.choice(CARRYING[inst.op]), module.declare("OpTypeStruct", module.uint, module.uint),
                     *operands)
    low = site.emit("OpCompositeExtract", module.uint, pair, "0")
    inst.op, inst.args = "OpCopyObject" if inst.type == module.uint else "OpBitcast", [low]
    return True


def decorate_dead_code(site: Site) -> bool:
    """An unused twin of an instruction, with less precision, stands before it."""
    inst = site.move_to(lambda inst: inst.op in (*CARRYING, "OpFAdd", "OpFMul", "OpBitwiseXor"))
    if inst:
        twin = site.emit(inst.op, inst.type, *inst.args)
        may_be_precise = not site.module.has("FPFastMathDefault")
        decoration = "NoContraction" if may_be_precise and site.chance(0.5) else "RelaxedPrecision"
        site.module.annotations.append(Inst("OpDecorate", [twin, decoration]))
    return inst is not None


def _shift_member_indexes(module: Assembly, defined: dict[str, Inst], struct: str, position: int) -> None:
    for inst in list(module.insts()):
        is_chain = inst.op.endswith("AccessChain")
        if not is_chain and inst.op not in ("OpCompositeExtract", "OpCompositeInsert"):
            continue
        base = int(inst.op == "OpCompositeInsert")
        found = defined[inst.args[base]].type
        found = defined[found].args[1] if is_chain else found
        for at in range(base + 1, len(inst.args)):
            index = 0
            if defined[found].op == "OpTypeStruct":
                index = int((defined[inst.args[at]].args or [0])[0] if is_chain else inst.args[at])
            if found == struct and index >= position:
                inst.args[at] = module.number(index + 1) if is_chain else str(index + 1)
            found = defined[found].args[index]


def add_struct_member(site: Site) -> bool:
    """An unused member, which may be a struct itself, anywhere in a struct whose shape nothing else fixes."""
    module, defined = site.module, site.defined
    fixed = [defined[value].type for inst in module.insts() for value in (inst.result, *inst.args[:1])
             if inst.op == "OpCopyLogical" or any(inst.op in ops for ops in CARRYING.values())]
    for type_id in fixed:
        fixed += part_types(defined, type_id)
    structs = [inst for inst in module.globals
               if inst.op == "OpTypeStruct" and inst.result not in fixed and not _has_layout(site, inst.result)]
    if not structs:
        return False
    struct = site.rng.choice(structs)
    position = site.rng.randint(0, len(struct.args))
    _shift_member_indexes(module, defined, struct.result, position)
    added = [module.value("OpTypeStruct", "", module.int, module.bool)] if site.chance(0.5) else []
    member = added[0].result if added else module.uint
    added.append(module.value("OpConstantNull", member))
    at = module.globals.index(struct)
    module.globals[at:at] = added
    struct.args.insert(position, member)
    for inst in module.insts():
        if inst.type == struct.result and inst.op.endswith(("ConstantComposite", "CompositeConstruct")):
            inst.args.insert(position, added[-1].result)
    return True


def renumber_ids(site: Site) -> bool:
    module = site.module
    blocks = [block for function in module.functions for block in function.blocks]
    ids = [*site.defined, *(block.label for block in blocks)]
    names = dict(zip(ids, site.rng.sample(ids, len(ids))))
    module.annotations = [inst for inst in module.annotations if inst.args[0] in names]
    for inst in [*module.insts(), *module.annotations]:
        inst.rename(names)
        inst.type, inst.result = names.get(inst.type, ""), names.get(inst.result, "")
    for block in blocks:
        block.label = names[block.label]
    module.void, module.bool, module.uint, module.int = map(names.__getitem__,
                                                            (module.void, module.bool, module.uint, module.int))
    return True
