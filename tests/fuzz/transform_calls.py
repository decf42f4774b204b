"""Transformations of functions and calls. Each returns whether it applied at the site."""

from __future__ import annotations

from fuzz.assembly import Assembly, Block, Function, Inst
from fuzz.sites import Site


def _retype(module: Assembly, function: Function) -> None:
    header = function.header
    header.args[1:] = [module.declare("OpTypeFunction", header.type, *(each.type for each in function.parameters))]


def add_parameter(site: Site) -> bool:
    """Callers pass one of the function's constants: as it is, or in a Function or Private variable of their own."""
    module, callee = site.module, site.function
    if any(callee.header.result in inst.args for inst in module.preamble):
        return False

    def is_constant(value: str) -> bool:
        return site.is_data(value) and site.defined[value].op == "OpConstant"

    user = site.move_to(lambda inst: inst.op in ("OpStore", "OpIAdd", "OpIMul", "OpBitwiseAnd", "OpReturnValue")
                        and is_constant(inst.args[-1]))
    constant = user.args[-1] if user else module.number(7)
    value_type = module.definitions()[constant].type
    storage = site.rng.choice((None, "Function", "Private"))
    parameter = module.value("OpFunctionParameter",
                             module.declare("OpTypePointer", storage, value_type) if storage else value_type)
    position = site.rng.randint(0, len(callee.parameters))
    callee.parameters.insert(position, parameter)
    _retype(module, callee)
    if user:
        user.args[-1] = site.emit("OpLoad", value_type, parameter.result) if storage else parameter.result

    calls = [(caller, block, inst) for caller in module.functions for block in caller.blocks for inst in block.insts
             if inst.op == "OpFunctionCall" and inst.args[0] == callee.header.result]
    for caller, block, call in calls:
        argument = module.add_variable(caller, storage, value_type) if storage else constant
        if storage:
            block.insts.insert(block.insts.index(call), Inst("OpStore", [argument, constant]))
        call.args.insert(1 + position, argument)
    return True


def _cut_out_region(site: Site) -> tuple[list[Block], Block, Block] | None:
    """Splits blocks round a run of instructions or a whole construct. Gives its blocks, its last one and the next."""
    function, module = site.function, site.module
    if site.block.is_loop_header:
        return None
    first = last = site.split()
    header = function.block(first.successors[0]) if first.terminator.op == "OpBranch" else first
    if header.merge and header.label not in site.dominators[site.block.label] and (
            header is first or header.is_loop_header) and site.chance(0.8):
        last = function.block(header.merge.args[0])
    if last.is_loop_header or last.label not in function.dominators():
        return None
    follower = module.split(function, last, site.rng.randint(last.start, last.end))
    above = function.dominators(structural=True)
    region = [block for block in function.blocks
              if first.label in above.get(block.label, ()) and follower.label not in above[block.label]]
    labels = {block.label for block in region}
    for block in function.blocks:
        targets = set(block.structural_successors)
        if block in region and block is not last and (targets - labels or "Return" in block.terminator.op):
            return None
        if block not in region and block is not site.block and targets & labels:
            return None
    return (region, last, follower) if last in region else None


def outline_region(site: Site) -> bool:
    """Moves a region to a new function. It takes what the region uses, and returns a struct of what the rest uses."""
    module, caller = site.module, site.function
    cut = _cut_out_region(site)
    if cut is None:
        return False
    region, last, follower = cut
    rest = [block for block in caller.blocks if block not in region]
    inside, outside = ([inst for block in blocks for inst in block.insts] for blocks in (region, rest))
    used_inside, used_outside = ({arg for inst in insts for arg in inst.args} for insts in (inside, outside))
    inputs = [inst for inst in caller.parameters + outside if inst.result in used_inside]
    outputs = [inst for inst in inside if inst.result in used_outside]
    # Beside plain data, only a whole variable can be passed, and nothing can be returned.
    site.defined = defined = module.definitions()
    if not all(site.is_plain(inst.type) or inst.op == "OpVariable"
               or (inst.op == "OpFunctionParameter" and "PhysicalStorageBuffer" not in defined[inst.type].args)
               for inst in inputs + outputs):
        return False

    result_type = module.declare("OpTypeStruct", *(inst.type for inst in outputs)) if outputs else module.void
    control = site.rng.choice(("None", "None", "Inline", "DontInline"))
    callee = Function(module.value("OpFunction", result_type, control),
                      [module.value("OpFunctionParameter", inst.type) for inst in inputs], region)
    _retype(module, callee)
    call = module.value("OpFunctionCall", result_type, callee.header.result, *(inst.result for inst in inputs))
    extracts = [module.value("OpCompositeExtract", inst.type, call.result, str(index))
                for index, inst in enumerate(outputs)]
    for insts, old, new in ((inside, inputs, callee.parameters), (outside, outputs, extracts)):
        names = {before.result: after.result for before, after in zip(old, new)}
        for inst in insts:
            inst.rename(names)
    result = module.value("OpCompositeConstruct", result_type, *(inst.result for inst in outputs))
    last.insts[-1:] = [result, Inst("OpReturnValue", [result.result])] if outputs else [Inst("OpReturn")]
    site.block.insts[-1:] = [call, *extracts, Inst("OpBranch", [follower.label])]
    caller.blocks = rest
    module.functions.insert(site.rng.randint(0, len(module.functions)), callee)
    return True
