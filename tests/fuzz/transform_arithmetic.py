"""Transformations that say what arithmetic may assume, as GLSL cannot. Each returns whether it applied at the site."""

from __future__ import annotations

import operator

from fuzz.assembly import Assembly, Block, Inst
from fuzz.sites import Site
from oracle.values import to_signed
from support import tools

WRAPPING = {"OpIAdd": operator.add, "OpISub": operator.sub, "OpIMul": operator.mul,
            "OpShiftLeftLogical": operator.lshift}
NEAR_THE_LIMITS = (1, 3, 0x20000000, 0x7FFFFFFC, 0x7FFFFFFE, 0x7FFFFFFF, 0x80000002, 0xFFFFFFFD, 0xFFFFFFFE)
FLOAT_ARITHMETIC = ("OpFAdd", "OpFSub", "OpFMul", "OpFDiv", "OpFNegate", "OpVectorTimesScalar")
SPECIAL_VALUE_FLAGS = {"NotNaN": 1, "NotInf": 2, "NSZ": 4}
FLAGS = {**SPECIAL_VALUE_FLAGS, "AllowRecip": 8, "AllowContract": 1 << 16, "AllowReassoc": 1 << 17,
         "AllowTransform": 1 << 18}
REWRITING_FLAGS = ((), (), ("AllowReassoc",), ("AllowReassoc",), ("AllowRecip",), ("AllowContract",),
                   ("AllowContract", "AllowReassoc"), ("AllowRecip", "AllowContract", "AllowReassoc", "AllowTransform"))


def _without_wrapping(site: Site, value: str, numbers: list[int]) -> list[Inst]:
    """A chain of operations on a uint. Each is decorated not to wrap in the ways that it cannot for those numbers."""
    module, chain = site.module, []
    for op in site.rng.choices(list(WRAPPING), (3, 2, 1, 1), k=site.rng.randint(1, 2)):
        constant = site.rng.choice((1, 29, 30) if "Shift" in op else NEAR_THE_LIMITS)
        chain.append(module.value(op, module.uint, chain[-1].result if chain else value, module.number(constant)))
        unsigned = [WRAPPING[op](number, constant) for number in numbers]
        signed = [WRAPPING[op](to_signed(number, 32), to_signed(constant, 32)) for number in numbers]
        for decoration, results, lowest in (("NoUnsignedWrap", unsigned, 0), ("NoSignedWrap", signed, -2**31)):
            if all(lowest <= result < lowest + 2**32 for result in results):
                module.annotations.append(Inst("OpDecorate", [chain[-1].result, decoration]))
        numbers = [result % 2**32 for result in unsigned]
    return chain


def guard_no_wrap(site: Site) -> bool:
    """Arithmetic that is decorated not to wrap, and would but for the branch or loop that it is in.

    A stored integer seems to depend on its result.
    """
    module = site.module
    store = site.move_to(lambda inst: inst.op == "OpStore"
                         and site.defined[inst.args[1]].type in (module.int, module.uint))
    if store is None or site.block.is_loop_header:
        return False
    module.require("OpExtension", '"SPV_KHR_no_integer_wrap_decoration"')
    number, bound = site.unknown_number(), site.rng.randint(1, 3)
    guard, always = site.emit("OpULessThan", module.bool, number, module.number(bound)), site.condition(True)
    entry, tail = site.block, site.split()
    header, body = Block(module.new_id()), Block(module.new_id(), _without_wrapping(site, number, [*range(bound)]))
    result = module.value("OpPhi", module.uint, body.insts[-1].result, body.label, number)
    if site.chance(0.5):
        result.args.append(header.label)
        tail.insts.insert(0, result)
        body.insts.append(Inst("OpBranch", [tail.label]))
        header.insts.append(Inst("OpSelectionMerge", [tail.label, "None"]))
    else:
        result.args.append(entry.label)
        goes_on = module.value("OpPhi", module.bool, module.truth(False), body.label, guard, entry.label)
        guard = goes_on.result
        body.insts.append(Inst("OpBranch", [header.label]))
        header.insts += [result, goes_on, Inst("OpLoopMerge", [tail.label, body.label, "None"])]
    header.insts.append(Inst("OpBranchConditional", [guard, body.label, tail.label]))
    entry.terminator.args = [header.label]
    at = site.function.blocks.index(tail)
    site.function.blocks[at:at] = header, body

    site.block, site.index = tail, tail.start
    stored_type = site.defined[store.args[1]].type
    other = site.emit("OpIAdd", stored_type, result.result, module.number(1))
    store.args[1] = site.emit("OpSelect", stored_type, always, store.args[1], other)
    return True


def _allow_fast_math(module: Assembly) -> bool:
    if module.version < 2 or tools.version("spirv-val") < (2024, 1):
        return False
    module.require("OpCapability", "FloatControls2")
    module.require("OpExtension", '"SPV_KHR_float_controls2"')
    return True


def _random_flags(site: Site) -> list[str]:
    return [*(flag for flag in SPECIAL_VALUE_FLAGS if site.chance(0.6)), *site.rng.choice(REWRITING_FLAGS)]


def set_fast_math_default(site: Site) -> bool:
    """Some float types get default flags, which leaves the others with none. The older controls have to go."""
    module = site.module
    floats = [inst.result for inst in module.globals if inst.op == "OpTypeFloat"]
    if not floats or module.has("FPFastMathDefault") or not _allow_fast_math(module):
        return False
    module.preamble = [inst for inst in module.preamble
                       if inst.op != "OpExecutionMode" or "SignedZeroInfNanPreserve" not in inst.args]
    for inst in module.annotations:
        if inst.args[1:] == ["NoContraction"]:
            inst.args[1:] = ["FPFastMathMode", "None"]
    entry = next(inst.args[1] for inst in module.preamble if inst.op == "OpEntryPoint")
    for float_type in site.rng.sample(floats, site.rng.randint(1, max(1, len(floats) - 1))):
        flags = module.number(sum(FLAGS[flag] for flag in _random_flags(site)))
        module.preamble.append(Inst("OpExecutionModeId", [entry, "FPFastMathDefault", float_type, flags]))
    return True


def set_fast_math_mode(site: Site) -> bool:
    """Most of a block's float arithmetic gets flags of its own."""
    def is_open(inst: Inst) -> bool:
        return inst.op in FLOAT_ARITHMETIC and not site.is_decorated(inst)

    if not site.move_to(is_open) or not _allow_fast_math(site.module):
        return False
    flags = "|".join(_random_flags(site)) or "None"
    site.module.annotations += [Inst("OpDecorate", [inst.result, "FPFastMathMode", flags])
                                for inst in site.block.insts if is_open(inst) and site.chance(0.7)]
    return True
