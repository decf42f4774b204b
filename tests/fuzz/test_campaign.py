"""A short campaign from fixed seeds, and proof that the checks and the shrinker work on an optimizer with a fault."""

from __future__ import annotations

import re
import struct
import sys
import tempfile
import unittest
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

from fuzz import campaign, programs, toolchain
from fuzz.checks import Fault, Judge, Optimizer, run_spvopt
from fuzz.shrink import Reproducer, Shrinker, without_needless
from fuzz.subject import Subject, flags_of, passes_of, presets
from fuzz.syntax import INT, Expression, Node, Statement, render, sequence
from fuzz.transformations import Step
from oracle.report import Report
from oracle.verdict import Reference
from support import shader, spirv, spvopt, tools

OP_IADD, OP_FADD, OP_ISUB = 128, 129, 130
PIPELINE = ("inline", "merge-return", "ssa-rewrite", "adce", "simplify-cfg")
PROGRAM = """#version 460
layout(std430, binding = 0) buffer Results { int sum; int results[8]; };
void main() {
$}
"""


def with_opcode_replaced(module: bytes, old: int, new: int) -> bytes:
    words, at = spirv.read_words(module), spirv.HEADER_WORDS
    while at < len(words):
        words[at] += (new - old) * (words[at] & 0xFFFF == old)
        at += words[at] >> 16
    return struct.pack(f"<{len(words)}I", *words)


def faulty(new_opcode: int, only_with_debug_info: bool = False) -> Optimizer:
    """An optimizer whose ssa-rewrite turns additions into something else, unless it may make no rewrite."""
    def optimize(module: bytes, *flags: str) -> bytes:
        output = run_spvopt(module, *flags)
        is_struck = any("ssa-rewrite" in flag for flag in flags) and "--rewrite-limit=0" not in flags
        if is_struck and not (only_with_debug_info and module == spvopt.strip(module)):
            return with_opcode_replaced(output, OP_IADD, new_opcode)
        return output
    return optimize


def editing(edit: Callable[[str], str]) -> Optimizer:
    """An optimizer that edits the assembly of its outputs with debug info."""
    def optimize(module: bytes, *flags: str) -> bytes:
        output = run_spvopt(module, *flags)
        if output == spvopt.strip(output):
            return output
        header = 4 * spirv.HEADER_WORDS  # the assembler would sign it as its own
        edited = toolchain.assemble(edit(toolchain.disassemble(output, "vulkan1.2")), "vulkan1.2")
        return output[:header] + edited[header:]
    return optimize


def subject_with_locals() -> Subject:
    tools.require("glslang", "14")
    return Subject(Node(PROGRAM, Statement("int a = results[0];\nint b = results[1];\nsum = a - b;\n")), "vulkan1.2")


def small_subject(*steps: Step) -> Subject:
    """Its only addition is deep inside."""
    def operation(operator: str, left: Node, right: Node) -> Node:
        return Expression(INT, f"($ {operator} $)", left, right)

    a, b = Expression(INT, "results[0]"), Expression(INT, "results[1]")
    body = Statement("sum = $;\n", operation("*", operation("+", a, operation("^", a, b)), b))
    main = sequence([Statement("results[2] = $;\n", operation("&", a, b)), Statement("if ($ != 9) {\n$}\n", a, body)])
    return Subject(Node(PROGRAM, main), "vulkan1.2", steps=steps)


def first_fault(subject: Subject, optimize: Optimizer) -> Fault:
    fault = Judge(subject.module(), subject.target_env, optimize).first_fault(flags_of(PIPELINE))
    if fault is None:
        raise AssertionError("the fault went unnoticed")
    return fault


def seeds_with_every_feature() -> Iterator[int]:
    """Each is the first with the most of those that are still missing."""
    drawn = [{stage, *features} for stage, features in map(programs.features_of, range(100))]
    missing = {*programs.STAGES, *programs.FEATURES}
    while missing:
        best = max(drawn, key=lambda features: len(features & missing))
        assert best & missing, f"no seed has {missing}"
        missing -= best
        yield drawn.index(best)


class Slice(unittest.TestCase):
    def test_finds_nothing(self) -> None:
        for seed in {0, 2, *seeds_with_every_feature()}:
            with self.subTest(seed=seed):
                outcome = campaign.try_seed(seed, orders=2)
                self.assertEqual([*map(str, outcome.failures), *outcome.bad_inputs], [])
                self.assertGreater(outcome.counts["values"], 0)

    def test_a_crash_that_only_a_batch_has_is_a_failure(self) -> None:
        with mock.patch.object(spvopt, "optimize_all", side_effect=AssertionError("ended with status -11")):
            outcome = campaign.try_seed(0, orders=0)
        self.assertEqual([failure.fault.kind for failure in outcome.failures], ["batch", "batch"])

    def test_a_campaign_of_unusable_seeds_is_no_pass(self) -> None:
        cases = [(100, 99, 1), (3, 2, 1), (100, 50, 50), (1, 0, 1)]
        self.assertEqual([campaign.has_tested_enough(Counter(seeds=seeds, variants=variants, unusable=unusable))
                          for seeds, variants, unusable in cases], [True, True, False, False])

    def test_a_bad_argument_is_refused_before_the_first_seed(self) -> None:
        for flag, value in [("--seconds", "0"), ("--count", "-1"), ("-j", "0"), ("--out", f"{__file__}/shrunk")]:
            result = tools.run(sys.executable, campaign.__file__, flag, value, check=False)
            self.assertEqual((result.returncode, result.stdout), (2, b""))
            self.assertIn(f"error: argument {flag}", result.stderr.decode())

    def test_a_seed_gives_one_program(self) -> None:
        sources = [render(programs.generate(seed).tree) for seed in (1, 2, 1)]
        self.assertEqual(sources[0], sources[2])
        self.assertNotEqual(sources[0], sources[1])


class Toolchain(unittest.TestCase):
    def test_glslang_as_a_library_does_what_the_program_does(self) -> None:
        program = programs.generate(1)
        source = render(program.tree)
        by_library = toolchain.compile_by_library(source, "vulkan1.2", program.stage)
        if by_library is None:
            self.skipTest("needs conda-forge's glslang 16.6")
        by_program = toolchain.compile_by_program(source, "vulkan1.2", "-gVS", program.stage)
        self.assertEqual(spvopt.strip(by_library), spvopt.strip(by_program))
        self.assertEqual(*([inst.op for inst in spirv.Module(each).instructions] for each in (by_library, by_program)))


class Checks(unittest.TestCase):
    def test_miscompile(self) -> None:
        self.assertEqual(first_fault(small_subject(), faulty(OP_ISUB)).kind, "behaviour")

    def test_invalid_output(self) -> None:
        self.assertRegex(first_fault(small_subject(), faulty(OP_FADD)).kind, "^invalid")

    def test_code_that_depends_on_debug_info(self) -> None:
        self.assertEqual(first_fault(small_subject(), faulty(OP_ISUB, only_with_debug_info=True)).kind,
                         "bytes (debug info changes the code)")

    def test_wrong_value_in_the_debugger(self) -> None:
        def exchanged(text: str) -> str:
            first, second = re.findall(r"DebugValue (%\w+)", text)[:2]
            other = {first: second, second: first}
            return re.sub(r"(?<=DebugValue )%\w+", lambda old: other.get(old[0], old[0]), text)
        self.assertEqual(first_fault(subject_with_locals(), editing(exchanged)).kind, "lie (wrong)")

    def test_broken_debug_rule(self) -> None:
        def with_newer_set(text: str) -> str:
            return text.replace("DebugInfo.100", "DebugInfo.101")
        self.assertRegex(first_fault(subject_with_locals(), editing(with_newer_set)).kind, "^rule")

    def test_debug_info_out_of_proportion(self) -> None:
        def repeated(text: str) -> str:
            value = re.search(r"%\d+( = .* DebugValue .*\n)", text)
            assert value
            return text.replace(value[0], value[0] + "".join(f"%{name}{value[1]}" for name in range(1000, 2000)))

        def optimize(module: bytes, *flags: str) -> bytes:
            output = run_spvopt(module, *flags)
            text = toolchain.disassemble(output, "vulkan1.2")
            return toolchain.assemble(repeated(text), "vulkan1.2") if "DebugValue" in text else output
        judge = Judge(subject_with_locals().module(), "vulkan1.2", optimize)
        self.assertIsNotNone(judge.first_fault(flags_of(PIPELINE), like=Fault("size", "")))

    def test_output_that_the_oracle_cannot_run(self) -> None:
        judge = Judge(small_subject().module(), "vulkan1.2")
        self.assertIsNone(judge.first_fault([]))
        with mock.patch.object(Reference, "check", side_effect=lambda module: Report(
                unjudged=[] if module == judge.module else ["main: unsupported"])):
            self.assertEqual(judge.first_fault(["-O"]).kind, "behaviour (unjudged)")

    def test_second_run_that_differs(self) -> None:
        optimizers = iter((run_spvopt,))

        def fickle(module: bytes, *flags: str) -> bytes:
            return next(optimizers, faulty(OP_ISUB))(module, *flags)
        self.assertEqual(first_fault(small_subject(), fickle).kind, "bytes (second run)")


class Shrinking(unittest.TestCase):
    def shrink(self, subject: Subject, optimize: Optimizer) -> Reproducer:
        """Also checks that the result is a shader test, and still fails."""
        fault = first_fault(subject, optimize)
        reproducer = Shrinker(subject, PIPELINE, fault, optimize).run()
        self.assertEqual(reproducer.pipeline, ("ssa-rewrite",))
        self.assertEqual(reproducer.rewrite, 1)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"shrunk{reproducer.suffix}")
            path.write_text(reproducer.text())
            test = shader.Shader(path)
            judge = Judge(test.build(), subject.target_env, optimize)
        self.assertIsNotNone(judge.first_fault(test.values("run"), like=fault))
        return reproducer

    def test_program(self) -> None:
        source = self.shrink(small_subject(), faulty(OP_FADD)).source
        self.assertRegex(source, r"main\(\) {\s*sum = \((results\[.\] \+ 1|1 \+ results\[.\])\);\s*}")

    def test_variant(self) -> None:
        subject = small_subject(Step("add-dead-block", 1), Step("outline-region", 2), Step("use-synonym", 3))
        source = self.shrink(subject, faulty(OP_ISUB)).source
        self.assertEqual([source.count(op) for op in ("OpIAdd", "OpFunctionEnd")], [1, 1], source)
        self.assertLessEqual(len(source.partition("OpLabel")[2].splitlines()), 12, source)

    def test_list(self) -> None:
        self.assertEqual(without_needless(tuple(range(20)), lambda items: {3, 17} <= set(items)), (3, 17))

    def test_presets_are_spelled_out(self) -> None:
        module = small_subject().module()
        for preset in presets():
            passes = passes_of((preset,))
            self.assertNotIn(preset, passes)
            self.assertEqual(run_spvopt(module, *flags_of(passes)), run_spvopt(module, *flags_of((preset,))))
