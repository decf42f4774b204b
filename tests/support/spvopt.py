"""Runs the spvopt command on modules held in memory."""

from __future__ import annotations

import functools

from support import tools

PRESETS = ("-O", "-Os", "-Og", "--legalize-hlsl")


def optimize(module: bytes, *flags: str) -> bytes:
    """The output of a run that must succeed."""
    return tools.run(tools.built("spvopt"), *flags, "-", "-o", "-", stdin=module).stdout


@functools.lru_cache(maxsize=16)
def strip(module: bytes) -> bytes:
    return optimize(module, "--debug-info=strip")


@functools.cache
def pipelines() -> tuple[str, ...]:
    """A flag for each preset and for each pass alone."""
    listing = tools.run(tools.built("spvopt"), "--list-passes").stdout.decode()
    passes = [line.split()[0] for line in listing.splitlines() if line.strip() and " Preset: " not in line]
    if not passes:
        raise AssertionError("spvopt --list-passes printed no pass")
    return (*PRESETS, *(f"--passes={name}" for name in passes))
