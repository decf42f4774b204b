"""Each identity of the simplify pass is tried on instances of its own pattern, and judged by the oracle."""

from __future__ import annotations

import ast
import unittest

from fuzz import identities, toolchain
from fuzz.identities import Identity
from oracle.verdict import Reference
from support import spvopt
from support.spvopt import Job

RUNS = 5  # one for each of the oracle's ranges of inputs


def problems(identity: Identity, seed: int = 0) -> list[str]:
    module = identities.module_of(identity, seed)
    plain, output = spvopt.optimize_all([Job(module), Job(module, "--passes=simplify", validate=True)]).values()
    for each in (module, output):
        if error := toolchain.validation_error(each, identities.TARGET_ENV):
            return [error]
    report = Reference(module, runs=RUNS).check(output)
    return [*map(str, report.findings), *["no instance was rewritten"] * (output == plain),
            *["no instance could be judged"] * (not report.runs)]


class Identities(unittest.TestCase):
    def test_each_applies_and_keeps_the_value(self) -> None:
        table = identities.read_tables()
        self.assertGreater(len(table), 300)
        for identity in table:
            with self.subTest(str(identity)):
                self.assertEqual(problems(identity), [])

    def test_a_pattern_without_a_rule_is_noticed(self) -> None:
        plain_sum = Identity(ast.parse("IAdd(X, Y)", mode="eval").body)
        self.assertEqual(problems(plain_sum), ["no instance was rewritten"])
