"""The benchmark runs and counts correctly. Nothing here judges a time."""

import sys
import tempfile
import unittest
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

import scale
import scaling
import uber
from costs import Result
from driver import Driver
from support import promises, shader, spirv, spvopt, tools

BENCH = Path(__file__).with_name("bench.py")


def peak_megabytes(*command):
    return int(tools.run(tools.built("measure"), *command).stdout.split()[1]) / 1024


class Bench(unittest.TestCase):
    def test_peak_memory_is_the_commands_own(self):
        ballast = b"x" * (100 << 20)
        self.assertLess(peak_megabytes("true"), 20)
        self.assertGreater(peak_megabytes(sys.executable, "-c", f"b'x' * {len(ballast)}"), 100)

    def test_totals_count_the_real_instructions(self):
        module = shader.Shader(tools.TESTS / "shaders/bitonic-sort.comp").build(debug_info=False)
        with tempfile.TemporaryDirectory() as folder:
            for name in ("a.spv", "b.spv"):
                Path(folder, name).write_bytes(module)
            Path(folder, "broken.spv").write_bytes(module[:40])
            hlsl = shader.Shader(tools.TESTS / "cases/hlsl/debug-methods-of-nested-structs.spvasm")
            Path(folder, "hlsl.spv").write_bytes(hlsl.build())
            plot = Path(folder, "plot.svg")
            report = tools.run(sys.executable, BENCH, "--modules", folder, "--plot", plot).stdout.decode()
            self.assertEqual(sum(path.get("d").count("h0") for path in ElementTree.parse(plot).iterfind("{*}path")), 4)
        count = spirv.Module(spvopt.optimize(module, "-O")).real_instruction_count()
        self.assertRegex(report, r"left out broken\.spv.*\n2 of 3 modules")
        self.assertRegex(report, rf"\nReal instructions +{2 * count:,} ")
        self.assertIn("| The whole set, 2 modules |", report)
        self.assertIn("| HLSL with `--legalize-hlsl`, 1 modules |", report)

    def test_each_language_gets_a_column(self):
        sources = ["shaders/bitonic-sort.comp", "shaders/skinning.vert",
                   "cases/hlsl/debug-methods-of-nested-structs.spvasm"]
        modules = [shader.Shader(tools.TESTS / source).build() for source in sources]
        with tempfile.TemporaryDirectory() as folder:
            for index, module in enumerate(modules):
                Path(folder, f"{index}.spv").write_bytes(module)
            report = tools.run(sys.executable, BENCH, "--languages", folder).stdout.decode()
        size = sum(len(spvopt.optimize(spvopt.strip(module), "-O")) for module in modules[:2])
        self.assertIn("| spvopt / spirv-opt | GLSL | HLSL |", report)
        self.assertIn("judged) | 2 (1, 2) | 1 (1, 1) |", report)
        self.assertIn(f"| Stripped size, KB | {size / 1000:.0f} / ", report)
        self.assertRegex(report, r"wrong value \| 0 / \d \| 0 / \d \|")

    def test_the_driver_tells_a_costly_shader_from_a_cheap_one(self):
        with tempfile.TemporaryDirectory() as folder, closing(Driver(Path(folder))) as driver:
            costly, cheap = Path(folder, "costly.spv"), Path(folder, "cheap.spv")
            costly.write_bytes(shader.Shader(tools.TESTS / "shaders/pbr-lighting.frag").build(debug_info=False))
            cheap.write_bytes(shader.compile_text("cheap.frag", "#version 460\nvoid main() {}\n"))
            first, second = driver.compare(costly, cheap)
        self.assertGreater(first.registers, second.registers)
        self.assertGreater(first.instructions, second.instructions)

    def test_a_bad_argument_is_refused_before_anything_is_measured(self):
        with tempfile.TemporaryDirectory() as folder:
            for arguments, complaint in [([folder], "no *.spv under"), ([f"{folder}/none"], "does not exist"),
                                         (["--plot", f"{folder}/none/plot.svg"], "its folder does not exist"),
                                         ([__file__, "--large", "none.spv"], "no module is named none.spv")]:
                result = tools.run(sys.executable, BENCH, *arguments, check=False)
                self.assertNotEqual(result.returncode, 0)
                self.assertIn(complaint, result.stderr.decode())

    def test_scaling_gives_a_row_for_each_family(self):
        report = tools.run(sys.executable, BENCH, "--scaling", "-n", "2").stdout.decode()
        self.assertEqual([row.split()[0] for row in report.split("\n\n")[0].splitlines()[3:]], list(scale.FAMILIES))

    def test_scaling_meets_its_target_only_by_its_rules(self):
        def is_met(seconds, times, calls=0):
            small, large = (Result(seconds * each, 1, 1, 1, 1, calls) for each in (1, times))
            return scaling.summarize([scaling.Growth("calls", 100, small, large)]).is_met

        self.assertEqual([is_met(0.03, 14), is_met(0.03, 16), is_met(0.01, 10), is_met(0.03, 10, calls=1)],
                         [True, False, False, False])

    def test_variants_give_a_row(self):
        self.assertIn("| One more variant", tools.run(sys.executable, BENCH, "--variants", "1").stdout.decode())

    def test_variants_of_the_uber_shader_keep_the_promises(self):
        with tempfile.TemporaryDirectory() as folder:
            module = uber.build(Path(folder)).read_bytes()
        for variant in uber.random_variants(2):
            promises.check(module, ["-O", f"--specialize={uber.assignments(variant)}"], "vulkan1.2")

    def test_workloads_keep_the_promises(self):
        with tempfile.TemporaryDirectory() as folder:
            for family in scale.FAMILIES:
                path = Path(folder, f"{family}.comp")
                path.write_text("// build: glslang -V -gVS --target-env vulkan1.2\n" + scale.shader_text(family, 20))
                with self.subTest(family):
                    promises.check(shader.Shader(path).build(), ["-O"], "vulkan1.2")
