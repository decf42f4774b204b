"""Puts every test shader through every preset, each pass alone and its own flags, and has the oracle judge it."""
import functools
import re
import shlex
import unittest

from oracle.cli import parse_spec_constants
from oracle.debugify import debugify, has_debug_info
from oracle.module import Module
from oracle.verdict import Reference
from support import shader, spvopt

EXPECTED_UNJUDGED = re.compile(r"^(?://|;) unjudged:(.+)", re.MULTILINE)


def inputs_of(source):
    """Each build of a shader. One without debug info is also given some."""
    inputs = source.variants()
    for name, module in list(inputs.items()):
        if not has_debug_info(Module(module)):
            inputs[f"{name}, debugified"] = debugify(module)
    return inputs


def successful_runs(source):
    """The flags of each `run:` that no `status:` follows."""
    runs = []
    for name, value in source.directives:
        if name == "run":
            runs.append(tuple(shlex.split(value)))
        elif name == "status":
            runs.pop()
    return runs


def spec_constant_options(flags):
    """Once the optimizer has fixed a spec constant, the original has to run with the same value."""
    fixed = ",".join(flag.partition("=")[2] for flag in flags if flag.startswith("--specialize="))
    return fixed, not any("freeze-spec-const" in flag for flag in flags)


class Shaders(unittest.TestCase):
    def check(self, source):
        if Module(source.build()).unknown:
            self.skipTest("needs a newer SPIRV-Headers")
        own_flags, excuse = successful_runs(source), EXPECTED_UNJUDGED.search(source.text)
        for name, module in inputs_of(source).items():
            @functools.cache
            def reference(fixed, vary, module=module):
                return Reference(module, spec_constants=fixed and parse_spec_constants(fixed), vary_spec_constants=vary)

            judged = set()  # most passes leave most shaders alone
            for flags in dict.fromkeys([*((flag,) for flag in spvopt.pipelines()), *own_flags]):
                with self.subTest(input=name, flags=shlex.join(flags)):
                    options, output = spec_constant_options(flags), spvopt.optimize(module, *flags)
                    if (options, output) in judged:
                        continue
                    judged.add((options, output))
                    report = reference(*options).check(output)
                    if report.findings or (report.unjudged and not excuse):
                        self.fail("\n".join(report.unjudged + report.describe_findings(limit=8)))
                    if excuse:
                        self.assertIn(excuse[1].strip(), "\n".join(report.unjudged))


shader.add_tests(Shaders, (source for source in shader.find() if source.suits_any_pipeline), Shaders.check)
