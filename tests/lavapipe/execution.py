"""One `execute:` line of a test shader, and running it on lavapipe."""

from __future__ import annotations

import json
import math
import random
import struct
import tempfile
import unittest
import zlib
from pathlib import Path

from support import cache, spirv, spvopt, tools

MEMORY = struct.Struct("16384I")  # four bindings, as run_compute.c lays them out
WORDS = MEMORY.size // 4
FLOAT_TOLERANCE = 1e-3


def to_bits(number: float) -> int:
    return struct.unpack("I", struct.pack("f", number))[0]


def to_float(bits: int) -> float:
    return struct.unpack("f", struct.pack("I", bits))[0]


def parse_word(token: str) -> int:
    return to_bits(float(token)) if "." in token else int(token, 0) & 0xFFFFFFFF


def driver() -> Path:
    for prefix in (tools.VULKAN_PREFIX, Path("/usr")):
        for manifest in sorted(prefix.glob("share/vulkan/icd.d/lvp_icd*.json"), reverse=True):
            return manifest
    raise unittest.SkipTest("lavapipe is not installed")


def instrument_identity() -> list[str]:
    library = driver().parent / json.loads(driver().read_text())["ICD"]["library_path"]
    libraries = [library] if library.is_file() else Path("/usr").glob(f"lib*/**/{library.name}")
    return cache.contents([Path(__file__).with_name("run_compute.c"), driver(), *libraries])


@cache.remembered(instrument_identity)
def dispatch(modules: list[bytes], entry: str, settings: list[str], memory: bytes) -> bytes:
    """The buffers are mostly zeros, so they come and go compressed."""
    manifest = str(driver())
    # Each shader runs once, so LLVM's optimizer would take most of the time and gain nothing.
    environment = {"VK_ICD_FILENAMES": manifest, "VK_DRIVER_FILES": manifest, "MESA_SHADER_CACHE_DISABLE": "true",
                   "GALLIVM_PERF": "nopt"}
    with tempfile.TemporaryDirectory(prefix="spvopt-") as folder:
        paths = [Path(folder, f"{number}.spv") for number in range(len(modules))]
        for path, module in zip(paths, modules):
            path.write_bytes(module)
        result = tools.run(tools.built("run_compute"), entry, *settings, "--", *paths, stdin=zlib.decompress(memory),
                           env=environment)
    return zlib.compress(result.stdout, 1)


def for_vulkan(module: bytes) -> bytes:
    """Vulkan drivers refuse OpenCL's dialect of debug info."""
    return spvopt.strip(module) if "OpenCL.DebugInfo.100" in spirv.Module(module).imports.values() else module


class Execution:
    def __init__(self, line: str) -> None:
        before, _, after = line.partition("->")
        self.entry = "main"
        self.settings: list[str] = []
        self.stated = {index: parse_word(token) for index, token in enumerate(after.split()) if token != "_"}
        self.is_approximate = before.strip() == "random floats"
        generator = random.Random(0)
        if self.is_approximate:
            self.memory = [to_bits(generator.random()) for _ in range(WORDS)]
        elif before.strip() == "random":
            self.memory = [generator.getrandbits(32) for _ in range(WORDS)]
        else:
            self.memory = []
            for token in before.split():
                self._take(token)
            self.memory += [0] * (WORDS - len(self.memory))

    def _take(self, token: str) -> None:
        key, is_setting, value = token.partition("=")
        if key == "entry":
            self.entry = value
        elif is_setting:
            self.settings.append(f"constant:{key}={parse_word(value)}")
        elif token.startswith("&"):
            self.settings.append(f"address:{len(self.memory)}={token[1:]}")
            self.memory += [0, 0]
        else:
            self.memory.append(0 if token == "_" else parse_word(token))

    @property
    def specializes(self) -> bool:
        return any(setting.startswith("constant:") for setting in self.settings)

    def run(self, module: bytes) -> list[int]:
        return self.run_all([module])[0]

    def run_all(self, modules: list[bytes]) -> list[list[int]]:
        """The words of the buffers after each module."""
        after = dispatch(list(map(for_vulkan, modules)), self.entry, self.settings,
                         zlib.compress(MEMORY.pack(*self.memory), 1))
        return [self._without_addresses(list(words)) for words in MEMORY.iter_unpack(zlib.decompress(after))]

    def _without_addresses(self, words: list[int]) -> list[int]:
        """Addresses differ from run to run, so they read as zero."""
        for setting in self.settings:
            kind, _, place = setting.partition("=")[0].partition(":")
            if kind == "address":
                words[int(place):int(place) + 2] = 0, 0
        return words

    def differences(self, expected: list[int], actual: list[int]) -> list[str]:
        if expected == actual:
            return []

        def agree(a: int, b: int) -> bool:
            return a == b or self.is_approximate and math.isclose(to_float(a), to_float(b), rel_tol=FLOAT_TOLERANCE,
                                                                  abs_tol=FLOAT_TOLERANCE)

        return [f"word {index} is {b:#x}, not {a:#x}" for index, (a, b) in enumerate(zip(expected, actual))
                if not agree(a, b)]
