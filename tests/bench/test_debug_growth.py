"""Debug info stays in proportion to the code, and what is left of it stays true."""

import functools
import tempfile
import unittest
from pathlib import Path

import scale
from oracle.verdict import Reference
from support import promises, shader, spirv, spvopt, tools

MOST_GROWTH = 15
N = 15
COSTLY_N = 10 * N

# By family: a variable that costs too much at COSTLY_N.
COSTLY = {"global-struct": "state", "global-array": "table", "inout-struct": "s", "nested-ifs": f"v{COSTLY_N - 1}"}


@functools.cache
def build(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "growth.comp")
        path.write_text("// build: glslang -V -gVS --target-env vulkan1.2\n" + text)
        return shader.Shader(path).build()


def workload(family, n):
    return build(scale.shader_text(family, n))


def remarks_on(module, flags=("-O",)):
    return tools.run(tools.built("spvopt"), *flags, "--remarks", "-", "-o", "-", stdin=module).stderr.decode()


def entries_in(module):
    return len(spirv.Module(module).all("DebugValue", "DebugDeclare"))


class DebugGrowth(unittest.TestCase):
    def assert_true_to_source(self, module, flags=("-O",)):
        promises.check(module, list(flags), "vulkan1.2")
        report = Reference(module, runs=1).check(spvopt.optimize(module, *flags))
        self.assertFalse(report.describe_findings(limit=8) or report.unjudged)

    def test_ten_times_the_input_gives_at_most_fifteen_times_the_output(self):
        for family in COSTLY:
            with self.subTest(family):
                small, large = (len(spvopt.optimize(workload(family, n), "-O")) for n in (N, COSTLY_N))
                self.assertLessEqual(large, MOST_GROWTH * small)

    def test_only_a_costly_variable_is_abridged_and_a_remark_says_so(self):
        for family, name in COSTLY.items():
            with self.subTest(family):
                self.assertNotIn("[debug-info-abridged]", remarks_on(workload(family, N)))
                remarks = remarks_on(workload(family, COSTLY_N))
                self.assertIn(f"`{name}` is shown only where it is assigned or used", remarks)
                self.assertNotIn("`sum` is", remarks)

    def test_abridged_variables_stay_true(self):
        for family in ("global-array", "nested-ifs"):
            with self.subTest(family):
                module = workload(family, 80)
                self.assertIn("[debug-info-abridged]", remarks_on(module))
                self.assert_true_to_source(module)

    def test_a_helper_shows_the_element_that_it_reads(self):
        listing = tools.disassemble(spvopt.optimize(workload("global-array", COSTLY_N), "-O"))
        self.assertRegex(listing, r"DebugValue %\w+ (%\w+) %\w+ %uint_77\n(?:.* Debug.*\n)*.* OpUGreaterThan %bool \1 ")

    def test_parts_that_nothing_assigns_cost_nothing(self):
        for n in (N, COSTLY_N, 1_000_000):
            with self.subTest(n):
                self.assertIn(entries_in(spvopt.optimize(workload("sparse-array", n), "-O")), range(5, 8))

    def test_dead_locals_are_not_copied_with_each_call_or_trip(self):
        dead = "".join(scale.each(COSTLY_N, "uint dead@ = @u;\n"))
        overwritten = "".join(scale.each(COSTLY_N, "k = @u;\n"))
        calls = scale.each(COSTLY_N, "sum ^= f(sum);")
        shapes = {
            "calls": [f"uint f(uint k) {{\n{dead}return k * k;\n}}", *scale.main_of(*calls)],
            "trips": ["#extension GL_EXT_control_flow_attributes : require", *scale.main_of(
                f"[[unroll]] for (uint i = 0u; i < {COSTLY_N}u; i++) {{\n{dead}sum *= sum + i;\n}}")],
            "stores to the caller's memory": [
                f"void f(inout uint k) {{\nuint old = k;\n{overwritten}k = old * old;\n}}",
                *scale.main_of(*scale.each(COSTLY_N, "f(sum);"))],
        }
        for kind, pieces in shapes.items():
            with self.subTest(kind):
                module = build("\n".join([scale.PRELUDE, *pieces]))
                flags = ["-O", "--passes=unroll"] if kind == "trips" else ["-O"]
                self.assertLess(entries_in(spvopt.optimize(module, *flags)), 10 * COSTLY_N)
                self.assert_true_to_source(module, flags)
                if kind in ("calls", "trips"):
                    self.assertIn("`dead50` is not shown", remarks_on(module, flags))
                    self.assertNotIn("`sum` is", remarks_on(module, flags))
