"""Measures one more variant of an uber-shader that has been read already."""

from __future__ import annotations

import statistics
from pathlib import Path
from random import Random

from costs import Figure, Optimizer, speed_up
from support import tools

SOURCE = Path(__file__).with_name("uber.frag")
TURNS = 7
# The values of each of its spec constants, by id.
CHOICES = [[str(value) for value in range(count)] for count in (5, 4, 4, 3)] + [["false", "true"]] * 12


def random_variants(count: int) -> list[list[str]]:
    rng = Random(0)
    return [[rng.choice(values) for values in CHOICES] for _ in range(count)]


def build(scratch: Path) -> Path:
    module = scratch / "uber.spv"
    tools.run(tools.tool("glslang"), "--quiet", "-V", "-gVS", "--target-env", "vulkan1.2", SOURCE.name, "-o", module,
              cwd=SOURCE.parent)
    return module


def assignments(variant: list[str], sign: str = "=", separator: str = ",") -> str:
    return separator.join(f"{spec_id}{sign}{value}" for spec_id, value in enumerate(variant))


def measure(count: int, repeat: int, scratch: Path) -> list[Figure]:
    """The tools take turns, so that a disturbance slows both."""
    module = build(scratch)
    variants = random_variants(count)
    peer = Optimizer([tools.tool("spirv-opt")], 1, scratch)

    def turn() -> tuple[float, float]:
        ours = float(tools.run(tools.built("variants"), *map(assignments, variants), stdin=module.read_bytes()).stdout)
        theirs = sum(peer.cost_once("--set-spec-const-default-value", assignments(variant, ":", " "),
                                    "--freeze-spec-const", "-O", module, "-o", scratch / "output.spv").seconds
                     for variant in variants)
        return ours / count, theirs / count

    turns = [turn() for _ in range(max(repeat, TURNS))]
    ours, theirs = (statistics.median(each[tool] for each in turns) for tool in (0, 1))
    return [speed_up("One more variant of an uber-shader already read, by -O", ours, theirs, target=200)]
