"""Runs the spvopt command on modules held in memory."""

from __future__ import annotations

import functools
import json
import os
import shlex
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from support import spirv, tools

PRESETS = ("-O", "-Os", "-Og", "--legalize-hlsl")
NO_PASS = ""
# These change the interface, the precision or the accesses that the oracle observes, so it does not judge them.
CHANGE_BEHAVIOUR = ("spread-volatile-semantics", "upgrade-memory-model", "convert-to-sampled-image",
                    "split-combined-image-sampler", "split-interface-variables", "dead-output-stores",
                    "dead-input-components", "dead-output-components", "relax-float-ops", "convert-relaxed-to-half")
# These are left out of pipelines(). Several change every module, so a module goes through them all in one run, which
# costs just one more output to validate.
CONVERSIONS = (*CHANGE_BEHAVIOUR, "analyze-live-inputs", "canonicalize-ids")
# The sweeps make a hundred thousand small files, which cost far less in memory than on a disk.
SCRATCH = "/dev/shm" if os.access("/dev/shm", os.W_OK) and shutil.disk_usage("/dev/shm").free > 4 << 30 else None


class Job(NamedTuple):
    """`flag` is NO_PASS or one of pipelines()."""

    module: bytes
    flag: str = NO_PASS
    strip: bool = False
    validate: bool = False

    def parameters(self) -> dict[str, object]:
        return {"pipeline": self.flag.removeprefix("--passes=").lstrip("-"),
                "debugInfo": "strip" if self.strip else "keep", "validateAfterAll": self.validate}

    def flags(self) -> list[str]:
        return shlex.split(self.flag) + ["--debug-info=strip"] * self.strip + ["--validate-after-all"] * self.validate


def optimize(module: bytes, *flags: str) -> bytes:
    """The output of a run that must succeed."""
    return tools.run(tools.built("spvopt"), *flags, "-", "-o", "-", stdin=module).stdout


def optimize_all(jobs: Iterable[Job]) -> dict[Job, bytes]:
    """The outputs of jobs that must succeed. One process does them all, since starting it costs more than a job."""
    outputs = {job: f"out{number}.spv" for number, job in enumerate(jobs)}
    inputs = {job.module: f"in{number}.spv" for number, job in enumerate(outputs)}
    lines = (json.dumps({"input": inputs[job.module], "output": outputs[job], **job.parameters()}) for job in outputs)
    with tempfile.TemporaryDirectory(prefix="spvopt-", dir=SCRATCH) as name_of_folder:
        folder = Path(name_of_folder)
        for module, name in inputs.items():
            (folder / name).write_bytes(module)
        try:
            tools.run(tools.built("spvopt"), "-j", "1", "--jobs=-", stdin="\n".join(lines).encode(), cwd=folder)
        except AssertionError:
            for job in outputs:
                optimize(job.module, *job.flags())  # names the job at fault, if it also fails alone
            raise
        return {job: (folder / name).read_bytes() for job, name in outputs.items()}


def sweep(module: bytes) -> dict[str, bytes]:
    """The output under each of pipelines()."""
    return {job.flag: output for job, output in optimize_all(Job(module, flag) for flag in pipelines()).items()}


@functools.lru_cache(maxsize=16)
def strip(module: bytes) -> bytes:
    return optimize(module, "--debug-info=strip")


@functools.cache
def pipelines() -> tuple[str, ...]:
    """A flag for each preset and for each pass alone, but for CONVERSIONS."""
    listing = tools.run(tools.built("spvopt"), "--list-passes").stdout.decode()
    passes = [line.split()[0] for line in listing.splitlines() if line.strip() and " Preset: " not in line]
    if not passes:
        raise AssertionError("spvopt --list-passes printed no pass")
    return (*PRESETS, *(f"--passes={name}" for name in passes if name not in CONVERSIONS))


def all_conversions(module: bytes) -> str:
    """The flag that runs them in turn, but for one that needs a binding, and one that needs SPIR-V 1.3."""
    is_old = spirv.read_words(module)[1] < 0x10300
    left_out = ("convert-to-sampled-image", "upgrade-memory-model") if is_old else ("convert-to-sampled-image",)
    return "--passes=" + ",".join(name for name in CONVERSIONS if name not in left_out)


def changes_behaviour(flags: Iterable[str]) -> bool:
    return any(name in flag for flag in flags for name in CHANGE_BEHAVIOUR)
