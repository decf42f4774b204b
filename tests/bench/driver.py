"""Compiles modules with Mesa's compiler for AMD cards, which needs no GPU, and says what that cost."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import threading
import unittest
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from costs import RunFailed
from support import spirv, tools

FEED = Path(__file__).with_name("feed.vert")
MANIFESTS = Path("/usr/share/vulkan/icd.d")
# An RDNA 2 card. Without the two caches, each request is compiled anew.
SETTINGS = {"RADV_FORCE_FAMILY": "navi21", "RADV_DEBUG": "nocache", "MESA_SHADER_CACHE_DISABLE": "true"}

# SPIR-V's numbers.
STAGES = {4: "fragment", 5: "compute"}
BUFFER_BLOCK, BINDING, DESCRIPTOR_SET = 3, 33, 34
STORAGE_BUFFER_CLASS = 12
DIM_BUFFER, DIM_SUBPASS_DATA = 5, 6
# Vulkan's.
(SAMPLER, COMBINED_IMAGE_SAMPLER, SAMPLED_IMAGE, STORAGE_IMAGE, UNIFORM_TEXEL_BUFFER, STORAGE_TEXEL_BUFFER,
 UNIFORM_BUFFER, STORAGE_BUFFER) = range(8)
INPUT_ATTACHMENT, ACCELERATION_STRUCTURE = 10, 1000150000

UNSIZED_LENGTH = 64
FEWEST_TURNS = 3


@dataclass
class Compiled:
    milliseconds: float  # of CPU
    registers: int  # the vector ones, which limit how many invocations run at once
    instructions: int


def median(runs: Sequence[Compiled]) -> Compiled:
    return replace(runs[0], milliseconds=statistics.median(run.milliseconds for run in runs))


def descriptor_type(module: spirv.Module, element: spirv.Instruction, is_storage: bool) -> int:
    is_combined = element.op == "OpTypeSampledImage"
    if is_combined:
        element = module.definitions[element.operands[0]]
    if element.op == "OpTypeImage":
        dim, is_sampled = element.operands[1], element.operands[5] == 1
        if dim == DIM_BUFFER:
            return UNIFORM_TEXEL_BUFFER if is_sampled else STORAGE_TEXEL_BUFFER
        if dim == DIM_SUBPASS_DATA:
            return INPUT_ATTACHMENT
        return COMBINED_IMAGE_SAMPLER if is_combined else SAMPLED_IMAGE if is_sampled else STORAGE_IMAGE
    if element.op == "OpTypeStruct":
        return STORAGE_BUFFER if is_storage else UNIFORM_BUFFER
    return SAMPLER if element.op == "OpTypeSampler" else ACCELERATION_STRUCTURE


def descriptors(module: spirv.Module) -> list[str]:
    """A SET:BINDING:TYPE:COUNT for each binding. Of variables that share one, the first decides."""
    decorations = {(inst.operands[0], inst.operands[1]): inst.operands[-1] for inst in module.all("OpDecorate")}
    found: dict[str, str] = {}
    for variable in module.all("OpVariable"):
        if (variable.result, BINDING) not in decorations:
            continue
        element, count = module.definitions[module.definitions[variable.type].operands[1]], 1
        while element.op in ("OpTypeArray", "OpTypeRuntimeArray"):
            count *= (element.op == "OpTypeArray" and module.constant(element.operands[1])) or UNSIZED_LENGTH
            element = module.definitions[element.operands[0]]
        is_storage = variable.operands[0] == STORAGE_BUFFER_CLASS or (element.result, BUFFER_BLOCK) in decorations
        slot = f"{decorations.get((variable.result, DESCRIPTOR_SET), 0)}:{decorations[variable.result, BINDING]}"
        found.setdefault(slot, f"{slot}:{descriptor_type(module, element, is_storage)}:{count}")
    return list(found.values())


def request_for(path: Path) -> str | None:
    """For the first compute or fragment entry point. None if there is none."""
    module = spirv.Module(path.read_bytes())
    for entry in module.all("OpEntryPoint"):
        if entry.operands[0] in STAGES:
            return f"{' '.join([STAGES[entry.operands[0]], *descriptors(module)])}\n{entry.string(2)}\n{path}\n"
    return None


class Driver:
    """The compiler's process, which is started again when a module ends it."""

    def __init__(self, scratch: Path) -> None:
        manifest = next(MANIFESTS.glob("radeon_icd*.json"), None)
        if manifest is None:
            raise unittest.SkipTest("Mesa's driver for AMD cards is not installed")
        self.environment = {**os.environ, **SETTINGS, "VK_ICD_FILENAMES": str(manifest)}
        self.feed = scratch / "feed.spv"
        tools.run(tools.tool("glslang"), "--quiet", "-V", FEED, "-o", self.feed)
        self.process: subprocess.Popen[str] | None = None

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.communicate()
        self.process = None

    def compile(self, request: str) -> Compiled | None:
        """None if the driver refuses the module, crashes or hangs."""
        self.process = self.process or subprocess.Popen(
            [tools.built("compile_pipelines"), self.feed], env=self.environment, text=True, stdin=subprocess.PIPE,
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert self.process.stdin and self.process.stdout
        watchdog = threading.Timer(tools.HANG_SECONDS, self.process.kill)
        watchdog.start()
        try:
            print(request, end="", file=self.process.stdin, flush=True)
            answer = json.loads(self.process.stdout.readline())
        except (BrokenPipeError, json.JSONDecodeError):
            self.close()
            return None
        finally:
            watchdog.cancel()
        return Compiled(answer["Milliseconds"], answer["VGPRs"], answer["Instructions"])

    def compare(self, ours: Path, theirs: Path, at_least: int = 1) -> tuple[Compiled, Compiled] | None:
        """Medians, or None if `theirs` cannot be compiled. RunFailed if only `ours` cannot.

        The two alternate strictly: a disturbance then slows both, and neither finds the processor's caches warmer."""
        our_request, their_request = request_for(ours), request_for(theirs)
        # The first run is not counted, since it alone follows a different shader.
        if not (our_request and their_request and self.compile(their_request)):
            return None
        our_runs, their_runs = [], []
        for _ in range(max(at_least, FEWEST_TURNS)):
            our_run, their_run = self.compile(our_request), self.compile(their_request)
            if not their_run:
                return None
            if not our_run:
                raise RunFailed("the driver compiles only spirv-opt's output")
            our_runs.append(our_run)
            their_runs.append(their_run)
        return median(our_runs), median(their_runs)
