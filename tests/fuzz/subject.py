"""What a seed stands for: a program, a transformed variant of it, and the pipelines to put them through."""

from __future__ import annotations

import functools
import random
import re
from dataclasses import dataclass, replace

from fuzz import programs, toolchain, transformations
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
UNFAITHFUL_PASSES = ("freeze-spec-constants",)

Pipeline = tuple[str, ...]


class BadInput(Exception):
    """The module did not build, or is invalid, so it says nothing about the optimizer."""


def flags_of(pipeline: Pipeline) -> list[str]:
    return [f"--passes={','.join(pipeline)}"] if pipeline else []


@functools.lru_cache(maxsize=4)
def compile_glsl(source: str, target_env: str, debug_flag: str, stage: str) -> bytes:
    try:
        return validated(toolchain.compile_glsl(source, target_env, debug_flag, stage), target_env)
    except toolchain.CompileError as error:
        raise BadInput(str(error)) from None


def validated(module: bytes, target_env: str) -> bytes:
    if error := toolchain.validation_error(module, target_env):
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
    stage: str = "comp"

    @property
    def debug_flag(self) -> str:
        # Older versions often emit invalid NonSemantic debug info.
        return "-gVS" if tools.version("glslang") >= (14,) else "-g"

    def compiled(self) -> bytes:
        return compile_glsl(render(self.program), self.target_env, self.debug_flag, self.stage)

    def assembly(self) -> Assembly:
        opened = run_spvopt(self.compiled(), "--debug-info=strip", *flags_of(self.opening))
        assembly = Assembly(validated(opened, self.target_env), self.target_env)
        for step in self.steps:
            transformations.apply(assembly, step)
        return assembly

    def module(self) -> bytes:
        return with_made_up_debug_info(self.assembly()) if self.steps else self.compiled()


@functools.cache
def presets() -> dict[str, Pipeline]:
    """The command does not print a preset's passes, so they come from the source of its table."""
    table = tools.run(tools.tool("cc"), "-E", "-P", "-I", tools.ROOT, tools.ROOT / "opt/presets.c").stdout.decode()
    rows = re.findall(r'\{\s*"([\w-]+)",\s*"([^"]*)"', re.sub(r'"\s*"', "", table))
    return {name: tuple(re.findall(r"[\w-]+(?:\{[^}]*\})?", text)) for name, text in rows}


def passes_of(pipeline: Pipeline) -> Pipeline:
    return tuple(step for name in pipeline for step in presets().get(name, (name,)))


@functools.cache
def faithful_passes() -> list[str]:
    names = (flag.removeprefix("--passes=") for flag in spvopt.pipelines() if flag.startswith("--passes="))
    return [name for name in names if name not in UNFAITHFUL_PASSES]


def random_pipeline(rng: random.Random) -> Pipeline:
    """The passes of -O are drawn more often, since many others find nothing to do in these programs."""
    return (*rng.choice(OPENINGS), *rng.choices([*faithful_passes(), *presets()["O"]], k=rng.randint(2, 16)))


def subjects_of(seed: int) -> dict[str, Subject]:
    rng, made = random.Random(f"subjects {seed}"), programs.generate(seed)
    target_env = rng.choice([each for each in TARGET_ENVS if int(each[-1]) >= made.oldest_vulkan])
    program = Subject(made.tree, target_env, stage=made.stage)
    steps = transformations.random_steps(rng, made.transformations)
    variant = replace(program, opening=rng.choice(OPENINGS), steps=steps)
    return {"program": program, "variant": variant}


def pipelines_of(seed: int, form: str, orders: int) -> list[Pipeline]:
    rng = random.Random(f"pipelines {seed} {form}")
    others = [name for name in presets() if name != "O"]
    return [("O",), (rng.choice(others),), *(random_pipeline(rng) for _ in range(orders))]
