#!/usr/bin/env python3
"""Measures `spvopt build` on a manifest of GLSL, beside glslang and spirv-opt run for each variant on as many cores."""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

sys.path.insert(1, str(Path(__file__).resolve().parents[1]))

from support import tools
from support.live import environment, save

SMALL_SHADER = """#version 460
layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1) uniform Lights { vec4 direction[16]; vec4 colour[16]; } lights;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 result;

void main() {
    vec3 sum = vec3(0);
    for (int i = 0; i < LIGHTS; i++)
        sum += lights.colour[i].rgb * max(dot(normalize(normal), lights.direction[i].xyz), 0.0);
#if TEXTURED
    sum *= texture(albedo, uv).rgb;
#endif
    result = vec4(sum * float(EXPOSURE), 1.0);
}
"""
RECORDER = '#!/bin/sh\nprintf "%s\\n" "$@" >"$(mktemp "$0.XXXXXX")"\nexit 1\n'
POLL_SECONDS = 0.05


class Build(NamedTuple):
    seconds: float
    peak_kib: int
    summary: str


def small_manifest(folder: Path, count: int) -> Path:
    """Every variant has other code, so none is spared its compilation."""
    save(folder / "small.frag", SMALL_SHADER)
    axes = {"TEXTURED": [0, 1], "LIGHTS": [1, 2, 4, 8, 16], "EXPOSURE": list(range(2, 2 + max(1, count // 10)))}
    return save(folder / "shaders.json", json.dumps({"shaders": [{"source": "small.frag", "axes": axes}]}))


def build_command(manifest: Path, folder: Path, jobs: int) -> list[str]:
    return [str(tools.built("spvopt")), "build", str(manifest), "-o", f"{folder}/out",
            f"--cache={folder}/cache", f"-j{jobs}"]


def run_build(command: list[str]) -> Build:
    """The peak is that of spvopt's own process. Its helpers hold one shader at a time."""
    peak = 0
    with tempfile.TemporaryFile() as log, ThreadPoolExecutor(1) as waiter:
        start = time.perf_counter()
        process = subprocess.Popen(command, env=environment(), stdout=log, stderr=log)
        end = waiter.submit(lambda: (process.wait(), time.perf_counter())[1])
        while not end.done():
            try:
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
                end.result(POLL_SECONDS)
            except OSError:  # it has ended, or has not yet
                pass
        log.seek(0)
        lines = log.read().decode().splitlines()
    if process.returncode:
        sys.exit("bench: the build failed:\n" + "\n".join(lines[-10:]))
    return Build(end.result() - start, peak, lines[-1])


def compiler_commands(manifest: Path, folder: Path) -> list[list[str]]:
    """Each variant's arguments for glslang, learnt from a script that takes its place."""
    recorder = save(folder / "record", RECORDER)
    recorder.chmod(0o755)
    template = f"{shlex.quote(str(recorder))} -V -gVS --target-env {{target}} {{options}} {{input}} -o {{output}}"
    subprocess.run([*build_command(manifest, folder, 1), f"--compiler={template}"], capture_output=True, check=False)
    return sorted(path.read_text().splitlines()[:-1] for path in folder.glob("record.*"))


def time_peer(commands: list[list[str]], folder: Path, jobs: int) -> tuple[float, int]:
    """The seconds, and how many modules spirv-opt failed on."""
    glslang, spirv_opt = tools.tool("glslang"), tools.tool("spirv-opt")

    def build_one(number: int) -> bool:
        module = folder / f"{number}.spv"
        tools.run(glslang, "-P#extension GL_GOOGLE_include_directive : enable", *commands[number], module)
        return tools.run(spirv_opt, "-O", "--skip-validation", module, "-o", module, check=False).returncode != 0

    start = time.perf_counter()
    with ThreadPoolExecutor(jobs) as pool:
        failures = sum(pool.map(build_one, range(len(commands))))
    return time.perf_counter() - start, failures


def stamps(folder: Path) -> dict[Path, tuple[int, int]]:
    return {path: (path.stat().st_mtime_ns, path.stat().st_ctime_ns) for path in [folder, *folder.rglob("*")]}


def measure(manifest: Path, folder: Path, jobs: int, peer_count: int) -> None:
    command = build_command(manifest, folder / "ours", jobs)
    first = run_build(command)
    before = stamps(folder / "ours")
    second = min(run_build(command) for _ in range(3))
    touched = len(set(stamps(folder / "ours").items()) ^ set(before.items()))
    print(f"first build   {first.seconds:8.2f} s  peak {first.peak_kib / 1024:.1f} MiB; {first.summary}")
    print(f"second build  {second.seconds:8.3f} s  1/{first.seconds / second.seconds:.0f} of the first; "
          f"{touched} files touched", flush=True)
    if peer_count > 0:
        commands = compiler_commands(manifest, folder / "peer")
        sample = commands[::max(1, len(commands) // peer_count)]
        seconds, failures = time_peer(sample, folder / "peer", jobs)
        whole = seconds * len(commands) / len(sample)
        print(f"the peer      {whole:8.2f} s  {whole / first.seconds:.1f} times as long, "
              f"from {len(sample)} of {len(commands)} variants; spirv-opt failed on {failures}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", nargs="?", type=Path, help="default: variants of a small shader")
    parser.add_argument("--variants", type=int, default=2000, help="of the small shader (default 2000)")
    parser.add_argument("--peer-variants", type=int, default=200,
                        help="time the peer on about this many, evenly spread, and scale (default 200)")
    parser.add_argument("-j", type=int, default=os.cpu_count(), dest="jobs", help="default: one for each CPU")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="spvopt-") as name:
        folder = Path(name)
        manifest = arguments.manifest or small_manifest(folder / "src", arguments.variants)
        measure(manifest.resolve(), folder, arguments.jobs, arguments.peer_variants)


if __name__ == "__main__":
    main()
