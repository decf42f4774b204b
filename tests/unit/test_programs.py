"""Runs the program that CMake builds from each *_test.c in this folder."""

import re
import unittest
from pathlib import Path

from support import tools


class Unit(unittest.TestCase):
    def run_program(self, name):
        # check's own limit of four seconds a test would make a busy machine fail.
        result = tools.run(tools.built(name), check=False, env={"CK_DEFAULT_TIMEOUT": "0", "CK_VERBOSITY": "normal"})
        output = (result.stdout + result.stderr).decode(errors="replace")
        self.assertEqual(result.returncode, 0, output)
        self.assertTrue(re.search(r"Checks: [1-9]\d*, Failures: 0, Errors: 0", output), f"no check ran:\n{output}")


for source in Path(__file__).parent.glob("*_test.c"):
    setattr(Unit, f"test {source.name}", lambda self, name=source.stem: self.run_program(name))
