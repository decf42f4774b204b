"""Replays each fuzz target's seeds, regression inputs and a few mutants, and the misfits. Refuses memory to jobs."""

from __future__ import annotations

import itertools
import re
import tempfile
import unittest
from pathlib import Path

from fuzz import misfits, seeds
from support import shader, tools

MUTANTS_OF_EACH_SEED = {"spirv": 3, "debug-info": 2, "rpc": 100, "http": 1000, "pipeline": 60, "cache-entry": 500}
MISFITS_OF_EACH_PROCESS = 2000


class Targets(unittest.TestCase):
    def replay(self, target: str) -> None:
        mutants = MUTANTS_OF_EACH_SEED[target]
        with tempfile.TemporaryDirectory() as folder:
            environment = seeds.write(target, Path(folder))
            paths = sorted(Path(folder, "seeds").iterdir())
            result = tools.run(tools.built("fuzz_replay"), target, str(mutants), *paths, env=environment, check=False)
        inputs = result.stdout.decode().splitlines()
        self.assertEqual(result.returncode, 0, f"{inputs[-1:]}\n{result.stderr.decode(errors='replace')}")
        self.assertEqual(len(inputs), len(paths) * (1 + mutants))


for name in seeds.TARGETS:
    setattr(Targets, f"test {name}", lambda self, target=name: self.replay(target))


class Misfits(unittest.TestCase):
    def replay(self, batch: dict[misfits.Combination, bytes]) -> None:
        modules = {"-".join(map(str, combination)): module for combination, module in batch.items()}
        with tempfile.TemporaryDirectory() as folder:
            for name, module in modules.items():
                Path(folder, name).write_bytes(seeds.with_options_from(name, module))
            result = tools.run(tools.built("fuzz_replay"), "spirv", "0", *modules, cwd=Path(folder), check=False)
        inputs = result.stdout.decode().splitlines()
        self.assertEqual(result.returncode, 0, f"{inputs[-1:]}\n{result.stderr.decode(errors='replace')}")
        self.assertEqual(len(inputs), len(batch))

    def test_each_operand_takes_each_sort_of_id(self) -> None:
        originals = (module for _, module in (*seeds.modules(debug_info=False), *seeds.debug_modules()))
        untried = misfits.misfits(originals)
        tried = set()
        while batch := dict(itertools.islice(untried, MISFITS_OF_EACH_PROCESS)):
            self.replay(batch)
            tried |= batch.keys()
        self.assertIn(misfits.Combination("OpSwitch", size=3, place=1, sort="OpTypeInt"), tried)
        self.assertGreater(len(tried), 10_000)


class Refusals(unittest.TestCase):
    def test_each_allocation_fails_in_turn(self) -> None:
        module = shader.Shader(tools.TESTS / "fuzz/refusals.comp").build()
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(module)
            output = tools.run(tools.built("fuzz_refusals"), file.name).stdout.decode()
        counts = {job: int(count) for job, count in re.findall(r"(\w+): (\d+) allocations", output)}
        self.assertEqual(list(counts), ["optimize", "variant", "validate", "lint", "symbolize", "reject", "request"])
        self.assertGreater(counts["optimize"], 500)
        self.assertGreater(min(counts.values()), 4, counts)
