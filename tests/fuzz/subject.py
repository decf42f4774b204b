"""What a seed stands for: a program, a transformed variant of it, and the pipelines to put them through."""

from __future__ import annotations

import functools
import random
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from fuzz import programs, transformations
from fuzz.assembly import Assembly
from fuzz.checks import run_spvopt
from fuzz.syntax import Node, render
from fuzz.transformations import Step
from oracle.debugify import debugify
from support import spvopt, tools

TARGET_ENVS = ("vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.2", "vulkan1.3")
# Most passes have little to do until these have run.
OPENINGS = ((), ("ssa-rewrite",), ("inline",), ("inline", "ssa-rewrite"), ("scalar-replacement", "ssa-rewrite"),
            ("inline", "private-to-local", "scalar-replacement", "ssa-rewrite"))
# These change what the module means, by design.
UNFAITHFUL_PASSES = ("freeze-spec-const",)

Pipeline = tuple[str, ...]


class BadInput(Exception):
    """The module did not build, or is invalid, so it says nothing about the optimizer."""


def flags_of(pipeline: Pipeline) -> list[str]:
    return [f"--passes={','.join(pipeline)}"] if pipeline else []


@functools.lru_cache(maxsize=4)
def compile_glsl(source: str, target_env: str, debug_flag: str) -> bytes:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "program.comp").write_text(source)
        result = tools.run(tools.tool("glslang"), "-V", debug_flag, "--target-env", target_env, "program.comp",
                           cwd=folder, check=False)
        if result.returncode:
            raise BadInput(f"glslang: {result.stdout.decode(errors='replace')}")
        return validated((folder / "comp.spv").read_bytes(), target_env)


def validated(module: bytes, target_env: str) -> bytes:
    if error := tools.validation_error(module, target_env):
        raise BadInput(error)
    return module


def with_made_up_debug_info(assembly: Assembly) -> bytes:
    return debugify(validated(assembly.binary(), assembly.target_env))


@dataclass(frozen=True)
class Subject:
    """A program as glslang builds it, or if there are `steps`, a variant.

    A variant is stripped, put through the passes of `opening` to give it phis, transformed, and debugified.
    """

    program: Node
    target_env: str
    opening: Pipeline = ()
    steps: tuple[Step, ...] = ()

    @property
    def debug_flag(self) -> str:
        # Older versions often emit invalid NonSemantic debug info.
        return "-gVS" if tools.version("glslang") >= (14,) else "-g"

    def compiled(self) -> bytes:
        return compile_glsl(render(self.program), self.target_env, self.debug_flag)

    def assembly(self) -> Assembly:
        opened = run_spvopt(self.compiled(), "--debug-info=strip", *flags_of(self.opening))
        assembly = Assembly(validated(opened, self.target_env), self.target_env)
        for step in self.steps:
            transformations.apply(assembly, step)
        return assembly

    def module(self) -> bytes:
        return with_made_up_debug_info(self.assembly()) if self.steps else self.compiled()


@functools.cache
def presets_and_passes() -> tuple[Pipeline, Pipeline]:
    names = [flag.removeprefix("--passes=") for flag in spvopt.pipelines() if flag not in spvopt.PRESETS]
    return (tuple(flag.lstrip("-") for flag in spvopt.PRESETS),
            tuple(name for name in names if not name.startswith(UNFAITHFUL_PASSES)))


def random_pipeline(rng: random.Random) -> Pipeline:
    _, passes = presets_and_passes()
    return (*rng.choice(OPENINGS), *rng.choices(passes, k=rng.randint(2, 16)))


def subjects_of(seed: int) -> dict[str, Subject]:
    rng = random.Random(f"subjects {seed}")
    program = Subject(programs.generate(seed), rng.choice(TARGET_ENVS))
    variant = replace(program, opening=rng.choice(OPENINGS), steps=transformations.random_steps(rng))
    return {"program": program, "variant": variant}


def pipelines_of(seed: int, form: str, orders: int) -> list[Pipeline]:
    rng = random.Random(f"pipelines {seed} {form}")
    presets, _ = presets_and_passes()
    return [*((preset,) for preset in presets), *(random_pipeline(rng) for _ in range(orders))]
