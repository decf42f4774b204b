"""Transformations of control flow. Each returns whether it applied at the site."""

from __future__ import annotations

from fuzz.assembly import Block, Inst
from fuzz.sites import Site

MOVABLE = ("OpIAdd", "OpISub", "OpIMul", "OpBitwiseAnd", "OpBitwiseOr", "OpBitwiseXor", "OpNot", "OpSNegate", "OpLoad",
           "OpIEqual", "OpINotEqual", "OpSLessThan", "OpSGreaterThan", "OpLogicalNot", "OpSelect", "OpBitcast",
           "OpCompositeExtract", "OpCompositeConstruct", "OpCompositeInsert", "OpVectorShuffle")


def _enclosing_loops(site: Site) -> list[tuple[str, str, bool]]:
    """Outermost first: each loop's merge block, its continue target, and whether that dominates the site."""
    above = site.function.dominators(structural=True)
    here = above[site.block.label]
    headers = sorted((block for block in site.function.blocks if block.is_loop_header and block.label in here),
                     key=lambda block: len(above[block.label]))
    exits = (header.insts[-2].args[:2] for header in headers)
    return [(merge, latch, latch in here) for merge, latch in exits if merge not in here]


def _harmful_stores(site: Site) -> list[Inst]:
    variables = site.own_variables()
    return [Inst("OpStore", [each.result, site.module.null(site.pointee(each.result))])
            for each in site.rng.sample(variables, min(2, len(variables)))]


def _any_return(site: Site) -> Inst:
    result = site.function.header.type
    return Inst("OpReturn") if result == site.module.void else Inst("OpReturnValue", [site.module.null(result)])


def _branch(condition: str, value: bool, taken: str, other: str) -> Inst:
    return Inst("OpBranchConditional", [condition, taken, other] if value else [condition, other, taken])


def split_block(site: Site) -> bool:
    if site.block.is_loop_header:
        return False
    site.split()
    return True


def add_dead_block(site: Site) -> bool:
    """A block that never runs, and would do harm if it did."""
    if site.block.is_loop_header:
        return False
    may_leave = not any(in_continue for _, _, in_continue in _enclosing_loops(site))
    value = site.chance(0.5)
    condition = site.condition(value)
    tail = site.split()
    endings = [Inst("OpBranch", [tail.label])] + [Inst("OpUnreachable"), _any_return(site)] * may_leave
    dead = Block(site.module.new_id(), [*_harmful_stores(site), site.rng.choice(endings)])
    site.block.insts[-1:] = [Inst("OpSelectionMerge", [tail.label, "None"]),
                             _branch(condition, value, tail.label, dead.label)]
    site.function.blocks.insert(site.function.blocks.index(tail), dead)
    return True


def add_unreachable_block(site: Site) -> bool:
    site.function.blocks.append(Block(site.module.new_id(), [*_harmful_stores(site), _any_return(site)]))
    return True


def add_dead_exit(site: Site) -> bool:
    """A break or continue that is never taken, straight from a conditional branch."""
    loops = _enclosing_loops(site)
    if site.block.is_loop_header or not loops or loops[-1][2]:
        return False
    target = site.function.block(site.rng.choice(loops[-1][:2]))
    # The new edge must not bypass a definition that the target uses.
    above_target = site.dominators.get(target.label, set())
    if above_target - site.dominators[site.block.label] != {target.label}:
        return False
    if site.block.label in above_target:
        site.index = site.block.end
    value = site.chance(0.5)
    condition = site.condition(value)
    tail = site.split()
    site.block.insts[-1] = _branch(condition, value, tail.label, target.label)
    for phi in target.phis:
        phi.args += [site.module.null(phi.type), site.block.label]
    return True


def add_preheader(site: Site) -> bool:
    """The preheader takes over the header's label, and with it the entries and any role in an outer construct."""
    function, module = site.function, site.module
    headers = [block for block in site.reachable if block.is_loop_header]
    if not headers:
        return False
    header = site.rng.choice(headers)
    above = function.dominators(structural=True)
    latch = next(block for block in function.predecessors(header) if header.label in above.get(block.label, ()))
    preheader = Block(header.label)
    renamed = {header.label: module.new_id()}
    for phi in header.phis:
        pairs = list(zip(phi.args[::2], phi.args[1::2]))
        entering = module.value("OpPhi", phi.type, *(arg for pair in pairs if pair[1] != latch.label for arg in pair))
        preheader.insts.append(entering)
        phi.args = [entering.result, module.new_id(), *next(pair for pair in pairs if pair[1] == latch.label)]
    for label in header.successors:
        for phi in function.block(label).phis:
            phi.rename(renamed)
    for phi in header.phis:
        phi.args[1] = preheader.label
    for inst in (latch.terminator, header.insts[-2]):
        inst.rename(renamed)
    header.label = renamed[header.label]
    preheader.insts.append(Inst("OpBranch", [header.label]))
    function.blocks.insert(function.blocks.index(header), preheader)
    return True


def reorder_blocks(site: Site) -> bool:
    """Any order in which each block follows its dominators."""
    function = site.function
    above = function.dominators(structural=True) | site.dominators
    before = list(function.blocks)
    waiting = [block for block in before if block.label in above]
    placed: dict[str, Block] = {}
    while waiting:
        block = site.rng.choice([each for each in waiting if len(above[each.label] - placed.keys()) == 1])
        waiting.remove(block)
        placed[block.label] = block
    # Nothing says where code that cannot run finds its operands, so it keeps its order.
    function.blocks = [block for block in placed.values() if block.label in site.dominators]
    function.blocks += [block for block in before if block.label not in site.dominators]
    return function.blocks != before


def branch_to_one_target(site: Site) -> bool:
    """A conditional branch, or a switch, all of whose targets are the same."""
    if site.block.is_loop_header:
        return False
    is_switch = site.module.version >= 6 or site.module.has("MaximallyReconvergesKHR") or site.chance(0.4)
    selector = site.unknown_number() if is_switch else site.unknown_condition()
    target = site.split().label
    branch = Inst("OpSwitch", [selector, target, "1", target, "5", target]) if is_switch else Inst(
        "OpBranchConditional", [selector, target, target])
    site.block.insts[-1:] = [Inst("OpSelectionMerge", [target, "None"])] * (is_switch or site.chance(0.5)) + [branch]
    return True


def weigh_branch(site: Site) -> bool:
    branch = site.move_to(lambda inst: inst.op == "OpBranchConditional")
    if branch:
        branch.args[3:] = [str(site.rng.randrange(100)), str(site.rng.randrange(1, 100))]
    return branch is not None


def invert_branch(site: Site) -> bool:
    branch = site.move_to(lambda inst: inst.op == "OpBranchConditional")
    if branch:
        branch.args[:3] = [site.emit("OpLogicalNot", site.module.bool, branch.args[0]), branch.args[2], branch.args[1]]
    return branch is not None


def wrap_in_construct(site: Site) -> bool:
    """Puts a run of instructions in a loop of one block and one trip, or in a switch that has only a default."""
    if site.block.is_loop_header:
        return False
    is_loop = site.chance(0.6)
    operand = site.condition(False) if is_loop else site.unknown_number()
    body = site.split()
    tail = site.module.split(site.function, body, site.rng.randint(0, body.end))
    if is_loop:
        body.insts[-1:] = [Inst("OpLoopMerge", [tail.label, body.label, "None"]),
                           Inst("OpBranchConditional", [operand, body.label, tail.label])]
    else:
        site.block.insts[-1:] = [Inst("OpSelectionMerge", [tail.label, "None"]),
                                 Inst("OpSwitch", [operand, body.label])]
    return True


def move_into_predecessors(site: Site) -> bool:
    """A block's first instruction becomes a phi of copies of it."""
    def can_move(block: Block) -> bool:
        sources, first = site.function.predecessors(block), block.insts[block.start]
        return (first.op in MOVABLE and site.is_data(first.result) and not site.is_decorated(first) and bool(sources)
                and all(source.label in site.dominators for source in sources))

    blocks = list(filter(can_move, site.reachable))
    if not blocks:
        return False
    block = site.rng.choice(blocks)
    moved, incoming = block.insts[block.start], []
    for source in site.function.predecessors(block):
        copy = site.module.value(moved.op, moved.type, *moved.args)
        copy.rename({phi.result: phi.args[phi.args.index(source.label) - 1] for phi in block.phis})
        source.insts.insert(source.end, copy)
        incoming += [copy.result, source.label]
    moved.op, moved.args = "OpPhi", incoming
    return True
