"""Whichever stores the passes erase, and in whichever order, a debugger sees the truth."""

from __future__ import annotations

import os
import unittest
from random import Random

from fuzz import stores, toolchain
from fuzz.checks import Judge

COUNT = int(os.environ.get("SPVOPT_STORES", 60))
FIRST_SEED = int(os.environ.get("SPVOPT_STORE_SEED", 1))
ORDERS = 5


class Stores(unittest.TestCase):
    def test_repeated_stores(self) -> None:
        values_judged = 0
        for seed in range(FIRST_SEED, FIRST_SEED + COUNT):
            source, rng = stores.program(seed), Random(seed)
            judge = Judge(toolchain.compile_glsl(source, stores.TARGET_ENV, "-gVS"), stores.TARGET_ENV)
            pipelines = ["O", "Os", *(stores.pipeline(rng) for _ in range(ORDERS))]
            self.assertIsNone(judge.prepare(pipelines), source)
            for pipeline in pipelines:
                with self.subTest(seed=seed, pipeline=pipeline):
                    self.assertIsNone(judge.first_fault([f"--passes={pipeline}"]), source)
            values_judged += judge.values_judged
        self.assertGreater(values_judged, 100 * COUNT)
