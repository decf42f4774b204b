"""Puts every test shader through every preset, each pass alone and its own flags, and has the oracle judge it."""
import functools
import os
import re
import shlex
import unittest
from pathlib import Path

from oracle.cli import parse_spec_constants
from oracle.debugify import debugify, has_debug_info
from oracle.module import Module
from oracle.verdict import DEFAULT_RUNS, Reference
from support import cache, shader, spvopt, tools

EXPECTED_UNJUDGED = re.compile(r"^(?://|;) unjudged:(.+)", re.MULTILINE)
# A pass that a shader was not written for gets fewer sets of inputs. There are two dozen such, and CI has little time.
RUNS_OF_OTHER_PASSES = 3


def grammars():
    prefix = os.environ.get("SPIRV_HEADERS")
    return cache.contents(Path(prefix).glob("include/spirv/unified1/*.json")) if prefix else tools.grammar_identity()


@cache.remembered(grammars)
def debugified(module):
    """None for a module that has debug info already."""
    return None if has_debug_info(Module(module)) else debugify(module)


@functools.lru_cache(maxsize=4)
def reference(module, runs, fixed, vary):
    return Reference(module, runs=runs, spec_constants=fixed and parse_spec_constants(fixed), vary_spec_constants=vary)


@cache.remembered(grammars)
def judge(module, runs, options, output):
    """The first findings, and why anything went unjudged."""
    report = reference(module, runs, *options).check(output)
    return report.describe_findings(limit=8), report.unjudged


def inputs_of(source):
    """Each build of a shader. One without debug info is also given some."""
    inputs = source.variants()
    for name, module in list(inputs.items()):
        if with_debug_info := debugified(module):
            inputs[f"{name}, debugified"] = with_debug_info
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
        own_flags = [flags for flags in successful_runs(source) if not spvopt.changes_behaviour(flags)]
        excuse = EXPECTED_UNJUDGED.search(source.text)
        for name, module in inputs_of(source).items():
            swept = {(flag,): output for flag, output in spvopt.sweep(module).items()}
            if b"NonSemantic.DebugPrintf" in module:
                del swept["--passes=strip-nonsemantic",]  # removing the prints is what it is for
            judged = set()  # most passes leave most shaders alone
            thorough = [*own_flags, *((preset,) for preset in spvopt.PRESETS)]
            for flags in dict.fromkeys([*thorough, *swept]):
                with self.subTest(input=name, flags=shlex.join(flags)):
                    options, output = spec_constant_options(flags), swept.get(flags) or spvopt.optimize(module, *flags)
                    if (options, output) in judged:
                        continue
                    judged.add((options, output))
                    runs = DEFAULT_RUNS if flags in thorough else RUNS_OF_OTHER_PASSES
                    findings, unjudged = judge(module, runs, options, output)
                    if "--legalize-hlsl" in flags and any("volatile load" in finding for finding in findings):
                        # It adds the Volatile that Vulkan demands, so the original must have that too.
                        original = spvopt.optimize(module, "--passes=spread-volatile-semantics")
                        findings, unjudged = judge(original, runs, options, output)
                    if findings or (unjudged and not excuse):
                        self.fail("\n".join(unjudged + findings))
                    # GLSL is invalid only as glslang builds it with debug info.
                    if excuse and not (name.startswith("without debug info") and source.values("invalid")):
                        self.assertIn(excuse[1].strip(), "\n".join(unjudged))


shader.add_tests(Shaders, (source for source in shader.find() if source.suits_any_pipeline), Shaders.check)
