"""The daemon behind the address "auto". Its name and flags are those of clients/link/auto_daemon.c."""

from __future__ import annotations

import os
import re
import subprocess

from ._errors import Unusable

BUILD_ID_DIGITS = 16
START_SECONDS = 10
PROBE_SECONDS = 0.002


def missing(daemon: str) -> Unusable:
    return Unusable(f"cannot start {daemon}: there is no such program; install it, or give an address")


def name_for_build(program: str) -> str:
    said = subprocess.run([program, "--version"], stdin=subprocess.DEVNULL, capture_output=True).stdout
    if not (found := re.search(rb"\(build (\w+)\)", said)):
        raise Unusable(f"{program} --version does not name a build of spvoptd")
    return f"spvopt-{found[1].decode()[:BUILD_ID_DIGITS]}"


def command(program: str, address: str) -> list[str]:
    return [program, f"--listen={address}", f"--exit-when-idle={os.environ.get('SPVOPT_IDLE_SECONDS') or '600'}"]
