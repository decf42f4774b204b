"""Changes to a generated program's SPIR-V that keep its meaning, and give it shapes that glslang never emits."""

from __future__ import annotations

import random
from collections.abc import Callable
from typing import NamedTuple

from fuzz import transform_arithmetic as arithmetic
from fuzz import transform_calls as calls
from fuzz import transform_flow as flow
from fuzz import transform_values as values
from fuzz.assembly import Assembly
from fuzz.sites import Site

SITES_TO_TRY = 8

TRANSFORMATIONS: dict[str, Callable[[Site], bool]] = {each.__name__.replace("_", "-"): each for each in (
    flow.split_block, flow.add_dead_block, flow.add_unreachable_block, flow.add_dead_exit, flow.add_preheader,
    flow.reorder_blocks, flow.branch_to_one_target, flow.weigh_branch, flow.invert_branch, flow.wrap_in_construct,
    flow.move_into_predecessors, values.use_synonym, values.copy_pointer, values.swap_copies,
    values.add_clamped_access, values.add_initializer, values.use_carrying_arithmetic, values.decorate_dead_code,
    values.add_struct_member, values.renumber_ids, calls.add_parameter, calls.outline_region,
    arithmetic.guard_no_wrap, arithmetic.set_fast_math_default, arithmetic.set_fast_math_mode)}


class Step(NamedTuple):
    """Each step has a seed of its own, so that a sequence still replays with some steps left out."""

    name: str
    seed: int


def random_steps(rng: random.Random, favoured: tuple[str, ...] = ()) -> tuple[Step, ...]:
    """Draws on only some of the transformations, so that those meet one another's results.

    Each of `favoured` is likely to come first as well.
    """
    names = rng.sample(list(TRANSFORMATIONS), rng.randint(2, 10))
    chosen = [name for name in favoured if rng.random() < 0.6] + rng.choices(names, k=rng.randint(8, 30))
    return tuple(Step(name, rng.getrandbits(32)) for name in chosen)


def apply(module: Assembly, step: Step) -> bool:
    """Returns whether a site was found. An attempt that fails may leave blocks split."""
    rng = random.Random(step.seed)
    return any(TRANSFORMATIONS[step.name](Site(module, rng)) for _ in range(SITES_TO_TRY))
