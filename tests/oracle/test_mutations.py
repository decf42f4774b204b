"""Shows that the oracle accepts a correctly optimized module, and catches each way of spoiling it."""
import itertools
import re
import unittest
from pathlib import Path

from oracle.verdict import Reference
from support import tools

SUBJECT = Path(__file__).with_name("subject")
FLAGS = {"Public": 3, "Local": 4, "Artificial": 0x20}


def assemble(body, dialect):
    """Expands the shorthand that subject/declarations.spvasm.in describes."""
    is_opencl = dialect == "opencl"
    text = re.sub(r";.*", "", (SUBJECT / "declarations.spvasm.in").read_text() + body)
    text = re.sub(r"(?m)^(\w+):(.*)", lambda match: match[2] if match[1] == dialect else "", text)
    results = itertools.count()
    text = re.sub(r"\bLine (\d+)",
                  r"OpLine %s_file \1 1" if is_opencl else r"%NEW = DebugLine %source #\1 #\1 #1 #1", text)
    text = re.sub(r"\b(Value|Declare) (.*)", r"%NEW = Debug\1 \2 %plain", text)
    text = re.sub(r"\bScope ", "%NEW = DebugScope ", text)
    text = re.sub(r"%NEW", lambda match: f"%new{next(results)}", text)
    text = text.replace("= Debug", "= OpExtInst %void %dbg Debug")
    opencl_flags = {"Public": "FlagIsPublic", "Local": "FlagIsLocal", "Artificial": "FlagArtificial"}
    text = re.sub(r"#(\w+)", lambda match: (
        opencl_flags.get(match[1], match[1]) if is_opencl else f"%n{FLAGS.get(match[1], match[1])}"), text)
    for marker, pattern, template in (("STRINGS", r"%s_(\w+)", '%s_{0} = OpString "{0}"'),
                                      ("CONSTANTS", r"%n(\d+)", "%n{0} = OpConstant %int {0}")):
        text = text.replace(marker, "\n".join(map(template.format, sorted(set(re.findall(pattern, text))))))
    return tools.run(tools.tool("spirv-as"), "--target-env", "vulkan1.1", "-", "-o", "-", stdin=text.encode()).stdout


def source_of(name):
    return re.sub(r"(?m)^ +", "", (SUBJECT / f"{name}.spvasm.in").read_text())


class Mutations:
    """The tests that hold in both dialects."""

    dialect = None

    @classmethod
    def setUpClass(cls):
        cls.reference = Reference(assemble(source_of("original"), cls.dialect))

    def check(self, *edits, name="optimized"):
        """Each edit is (old, new), where the old text occurs exactly once."""
        text = source_of(name)
        for old, new in edits:
            self.assertEqual(text.count(old), 1, old)
            text = text.replace(old, new)
        module = assemble(text, self.dialect)
        self.assertIsNone(tools.validation_error(module, "vulkan1.1"))
        report = self.reference.check(module)
        self.assertEqual(report.unjudged, [])
        return report

    def assert_finds(self, report, kind, models, pattern):
        """The findings are all of one kind, come from exactly these models, and in each one matches."""
        self.assertEqual({finding[:2] for finding in report.findings}, {(kind, model) for model in models})
        for model in models:
            self.assertRegex("\n".join(each.message for each in report.findings if each.model == model), pattern)

    def test_the_original_agrees_with_itself(self):
        report = self.check(name="original")
        self.assertEqual(report.findings, [])
        self.assertEqual(report.figures("path")["lines kept"], 100)

    def test_the_optimized_module_is_true_and_shows_everything(self):
        report = self.check()
        self.assertEqual(report.findings, [])
        for model in ("path", "static"):
            figures = report.figures(model)
            self.assertEqual((figures["available"], figures["globals available"], figures["unlocated"]), (100, 100, 0))
            self.assertLess(figures["lines kept"], 100)

    def test_a_variable_that_is_gone_is_missing_but_not_wrong(self):
        report = self.check(("Value %d_heat %heat2", "Value %d_heat %none"))
        self.assertEqual(report.findings, [])
        self.assertLess(report.figures("path")["available"], 100)

    def test_changed_behaviour(self):
        report = self.check(("%sum2 = OpIAdd", "%sum2 = OpISub"))
        self.assert_finds(report, "behaviour", [None], r"binding 0 0 at \[12\]")

    def test_lost_store(self):
        self.assert_finds(self.check(("OpStore %p3 %sum2", "")), "behaviour", [None], "unchanged")

    def test_stale_value(self):
        report = self.check(("Value %d_heat %heat2", ""))
        self.assert_finds(report, "wrong", ["path", "static"], r"heat shows \d+ \(stale\) at main at file:14")

    def test_premature_value(self):
        report = self.check(("Value %d_mode %n20", "Value %d_mode %n30"))
        self.assert_finds(report, "wrong", ["path", "static"], r"mode shows 30 \(premature\)")

    def test_value_that_is_stale_by_one_iteration(self):
        report = self.check(("Line 19", "Value %d_i %last\nLine 19"))
        self.assert_finds(report, "wrong", ["path", "static"], r"i shows 1 \(stale\) at main at file:19, .* held 2")

    def test_wrong_value_on_the_last_line_of_a_function(self):
        report = self.check(("Line 5\n%first =", "Value %d_factor %n5\nLine 5\n%first ="))
        self.assert_finds(report, "wrong", ["path", "static"], "factor shows 5 .* at main:10 > scale at file:5")

    def test_swapped_values(self):
        report = self.check(("Value %d_value %first", "Value %d_value %n5"),
                            ("Value %d_factor %n5", "Value %d_factor %first"))
        self.assert_finds(report, "wrong", ["path", "static"], r"value shows 5 \(foreign\) at main:12 > scale")

    def test_line_that_never_ran(self):
        self.assert_finds(self.check(("Line 11", "Line 6")), "phantom", ["path", "static"], "main at file:6")

    def test_line_of_another_statement(self):
        report = self.check(("Line 11", "Line 16"))
        self.assert_finds(report, "wrong", ["path", "static"], "heat shows .* at main at file:16")

    def test_inlined_at_a_line_without_a_call(self):
        report = self.check(("DebugInlinedAt #12", "DebugInlinedAt #11"))
        self.assert_finds(report, "phantom", ["path", "static"], "main:11 > scale")

    def test_inlined_at_the_other_call(self):
        report = self.check(("Scope %d_scale %call2", "Scope %d_scale %call1"))
        self.assert_finds(report, "wrong", ["path", "static"], "factor shows 5 .* at main:10 > scale")

    def test_inlined_at_left_out(self):
        report = self.check(("Scope %d_scale %call2", "Scope %d_scale"))
        self.assert_finds(report, "phantom", ["path", "static"], "stop at scale at file:3")

    def test_promoted_global_not_restated_after_a_return(self):
        report = self.check(("Value %main_total %total2", ""))
        self.assert_finds(report, "wrong", ["path", "static"], r"total shows \d+ \(stale\) at main at file:11")

    def test_global_whose_memory_misses_a_store(self):
        report = self.check(("%s_total %none", "%s_total %total"), ("Line 9", "OpStore %total %total1\nLine 9"),
                            ("%main_total = DebugLocalVariable %s_total", "%main_total = DebugLocalVariable %s_other"))
        self.assert_finds(report, "wrong", ["path", "static"], r"total shows \d+ \(stale\) at main at file:11")

    def test_declared_memory_that_is_never_written(self):
        report = self.check(("%entry = OpLabel", "%entry = OpLabel\n%heat = OpVariable %ptr_local Function"),
                            ("Value %d_heat %heat2", "Declare %d_heat %heat"))
        self.assert_finds(report, "wrong", ["path", "static"], r"heat shows undefined \(garbage\)")

    def test_join_that_shows_the_arm_above_it(self):
        self.assert_finds(self.check(("Value %d_mode %mode", "")), "wrong", ["static"], "mode shows 30")

    def test_second_copy_that_shows_the_parameter_of_the_first(self):
        report = self.check(("Value %d_factor %n5", ""))
        self.assert_finds(report, "wrong", ["static"], "factor shows 3 .* at main:12 > scale")

    def test_record_that_is_lost_with_its_inner_scope(self):
        report = self.check(("Value %d_i %i\n", ""), ("Line 19", "Value %d_i %i\nLine 19"),
                            ("%next = OpIAdd %int %i %n1", "%next = OpIAdd %int %i %n1\nValue %d_i %next"))
        self.assert_finds(report, "wrong", ["static"], r"i shows 0 \(stale\) at main at file:18")

    def test_undefined_value_that_looks_like_data(self):
        report = self.check(("Value %d_heat %heat2", "Value %d_heat %undef"))
        self.assert_finds(report, "wrong", ["static"], r"heat shows undefined \(garbage\)")

    def test_phi_that_reads_an_earlier_phi(self):
        reader = "%last = OpPhi %int %n9 %join %i %loop\n"
        report = self.check((reader, ""), ("%next %loop\n", "%next %loop\n" + reader))
        self.assert_finds(report, "behaviour", ["static"], r"binding 0 0 at \[20\]")


class NonSemanticDialect(Mutations, unittest.TestCase):
    dialect = "nonsemantic"

    def test_line_that_leaks_into_the_next_block(self):
        self.assert_finds(self.check(("Line 16\n", "")), "phantom", ["static"], "main at file:15")

    def test_record_without_a_scope(self):
        report = self.check(("Scope %d_main\nValue %d_mode %mode", "Value %d_mode %mode\nScope %d_main"))
        self.assert_finds(report, "crash", ["static"], "no scope open")


class OpenCLDialect(Mutations, unittest.TestCase):
    dialect = "opencl"
