"""Runs each `run:` line of the test shaders, and the checks that follow it."""

import shlex
import unittest

from oracle.report import MODELS
from oracle.verdict import Reference
from support import expectations, promises, shader, tools


def split_runs(source):
    """Each run's flags, with the directives between it and the next run."""
    runs = []
    for name, value in source.directives:
        if name == "run":
            runs.append((shlex.split(value), []))
        elif name.startswith(("CHECK", "STDERR", "SHOWN", "status")):
            assert runs, f"'{name}:' stands before the first 'run:'"
            runs[-1][1].append((name, value))
    return runs


def numbered(text):
    return "".join(f"{number:5} {line[:160]}\n" for number, line in enumerate(text.splitlines(), 1))


class Passes(unittest.TestCase):
    def check(self, source):
        runs = split_runs(source)
        self.assertTrue(runs, "a pass test needs a 'run:' line")
        module = source.build()
        if source.values("prelude") and not source.is_rejected and not source.values("invalid"):
            # The output of an invalid input is not validated, so a slip in the assembly would hide a pass's faults.
            self.assertIsNone(tools.validation_error(module, source.target_env), "the input is invalid")
        for flags, directives in runs:
            with self.subTest(flags=flags):
                self.check_run(source, module, flags, directives)

    def check_run(self, source, module, flags, directives):
        self.assertTrue(directives, "this run checks nothing")
        result = tools.run(tools.built("spvopt"), "-Wdebug-info-repaired", *flags, "-", "-o", "-",
                           stdin=module, check=False)
        stderr = result.stderr.decode()
        self.assertEqual(result.returncode, int(dict(directives).get("status", 0)), stderr)
        self.verify(stderr, "STDERR", directives)
        if result.returncode == 0:
            self.verify(tools.disassemble(result.stdout), "CHECK", directives)
            for names in (value.split() for name, value in directives if name == "SHOWN"):
                self.check_shown(module, result.stdout, names)
            is_mended = "[debug-info-repaired]" in stderr or ("STDERR-NOT", "repaired") in directives
            if is_mended and source.values("invalid"):
                self.assertIsNone(tools.validation_error(result.stdout, source.target_env), "the repair is not enough")
            if source.values("unlegalized"):  # it cannot even be stripped without being legalized
                self.assertIsNone(tools.validation_error(result.stdout, source.target_env))
            else:
                promises.check(module, flags, source.target_env)
        else:
            self.assertEqual(result.stdout, b"", "a failed run wrote output")
            self.verify("", "CHECK", directives)

    def check_shown(self, module, output, names):
        report = Reference(module).check(output)
        self.assertEqual(report.unjudged + report.describe_findings(limit=8), [])
        for model in MODELS:
            for name in names:
                available, missing = report.values_of(name, model)
                self.assertTrue(available and not missing,
                                f"{name} has {available} values and lacks {missing} in the {model} model")

    def verify(self, text, prefix, directives):
        try:
            expectations.verify(text, prefix, directives)
        except AssertionError as error:
            raise AssertionError(f"{error}\n{numbered(text)}") from None


elsewhere = [source for source in shader.find("cases", "shaders") if source.values("run")]
shader.add_tests(Passes, shader.find("passes") + elsewhere, Passes.check)
