"""spvtools::Optimizer, through driver.cpp."""

from __future__ import annotations

import re
import subprocess

from common import SHADERS, CompatTest
from support import samples, tools

ARGUMENTS = {"--set-spec-const-default-value": "=1:9", "--convert-to-sampled-image": "=0:7"}


class DriverTest(CompatTest):
    def setUp(self) -> None:
        super().setUp()
        self.module = self.compiled("unused.frag", "-g")

    def drive(self, *words: str, status: int = 0) -> subprocess.CompletedProcess[bytes]:
        result = tools.run(tools.built("compat_driver"), *words, stdin=self.module, check=False)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def assert_gives(self, words: str, flags: str) -> bytes:
        result = self.drive(*words.split())
        self.assertEqual((result.stdout, result.stderr), (self.reference(self.module, *flags.split()), b""), words)
        return result.stdout

    def assert_fails(self, words: str, cause: str) -> None:
        result = self.drive(*words.split(), status=1)
        self.assertRegex(result.stderr.decode(), rf"\Aerror\|.*{cause}.*\n\Z")
        self.assertEqual(result.stdout, self.module)

    def passes(self, *words: str) -> list[str]:
        return re.findall(r"(?m)^; IR before pass (.*)", self.drive("print-all", *words).stderr.decode())


class Registration(DriverTest):
    def test_presets_are_those_of_the_command_without_its_lints(self) -> None:
        self.assertIn(b"warning", self.spvopt("-", "-o", "-", stdin=self.module).stderr)
        for word, flag in [("performance", "-O"), ("size", "-Os"), ("legalization", "--legalize-hlsl")]:
            self.assertEqual(self.assert_gives(word, flag), self.assert_gives(flag, flag))
        self.assert_gives("performance without-options", "-O")

    def test_each_flag_means_what_it_does_to_the_command(self) -> None:
        for flag, status, *_ in map(str.split, self.spvopt("--list-spirv-opt-flags").stdout.decode().splitlines()):
            with self.subTest(flag=flag):
                if status == "refused":
                    self.assertIn(f"{flag} is a flag of spirv-opt", self.drive(flag, status=2).stderr.decode())
                elif status != "native":
                    flag += ARGUMENTS.get(flag, "")
                    self.assert_gives(flag, flag)

    def test_a_bad_flag_is_named(self) -> None:
        for flag in ["ccp", "--", "--no-such-pass", "--preserve-bindings", "--ccp=1", "--scalar-replacement=many",
                     "--set-spec-const-default-value"]:
            self.assertIn(flag.partition("=")[0], self.drive(flag, status=2).stderr.decode())

    def test_a_pass_that_cannot_run_fails_by_name(self) -> None:
        self.assert_fails("performance fusion", "loop-fusion")
        self.assert_fails("own-pass", "spvtools::opt::Pass")
        self.assert_fails("twice", "registered before")

    def test_pass_names(self) -> None:
        self.assertEqual(self.drive("adce", "size", "--scalar-replacement=3", "names").stderr.split(),
                         [b"eliminate-dead-code-aggressive", b"Os", b"scalar-replacement"])

    def test_spec_defaults_apply_where_they_stand(self) -> None:
        for word in ["defaults-as-text", "defaults-as-bits"]:
            self.assert_gives(f"{word} --freeze-spec-const", "--spec-defaults=1=-7,2=0.5 --freeze-spec-const")
            self.assert_gives(f"--freeze-spec-const {word}", "--freeze-spec-const")

    def test_bindings_to_combine(self) -> None:
        self.module = self.compiled("chosen.frag.hlsl")
        passes = "legalize-hlsl,convert-to-sampled-image{set=0,binding=0},convert-to-sampled-image{set=0,binding=1}"
        output = self.assert_gives("legalization combine", f"--passes={passes}")
        flags = ["--legalize-hlsl", "--convert-to-sampled-image", " 0:0  0:1"]
        self.assertEqual(self.reference(self.module, *flags), output)
        self.assertIn(b"SET:BINDING", self.drive("--convert-to-sampled-image=0:x", status=2).stderr)

    def test_one_stage_tells_another_what_it_reads(self) -> None:
        self.assertEqual(self.drive("performance", "analyze-inputs", "listing-live-inputs").stderr, b"0 \n1 3 4 \n")
        self.module = self.compiled("two-outputs.vert")
        flags = "--passes=dead-output-stores,adce --live-built-ins=none --live-locations"
        # The sets count as they are at the time of the run.
        self.assertNotEqual(self.assert_gives("dead-stores adce read-location-1", f"{flags}=1"),
                            self.assert_gives("dead-stores adce", f"{flags}=none"))


class Options(DriverTest):
    def test_each_is_honoured(self) -> None:
        outputs = {self.assert_gives("adce", "--passes=adce"),
                   self.assert_gives("adce-preserving", "--passes=adce --preserve-interface"),
                   self.assert_gives("adce preserve-bindings", "--passes=adce --preserve-bindings"),
                   self.assert_gives("adce preserve-spec-constants", "--passes=adce --preserve-spec-constants")}
        self.assertEqual(len(outputs), 4)
        self.assert_fails("few-ids", r"\[too-many-ids\]")

    def test_preserving_the_interface_holds_for_one_pass(self) -> None:
        self.assertEqual(self.drive("adce-preserving", "adce").stdout, self.drive("adce").stdout)

    def test_those_of_another_library_are_refused(self) -> None:
        self.assert_fails("foreign-options", "link libspvopt-compat before")

    def test_the_target_counts_only_for_validation(self) -> None:
        self.assert_fails("vulkan1.0", r"\[wrong-version\]")
        self.assert_gives("vulkan1.0 no-validator", "")
        self.assert_gives("vulkan1.0 skipping-validation", "")


class Coalescing(DriverTest):
    def test_a_long_list_costs_less_than_a_preset_and_gains_no_pass(self) -> None:
        passes = self.passes("list")
        self.assertLess(len(passes), len(self.passes("performance")))
        self.assertEqual(set(passes), {"inline", "scalar-replacement", "ssa-rewrite", "simplify", "adce",
                                       "dead-components", "simplify-cfg"})
        self.assertEqual(self.passes("list", "list"), passes)

    def test_a_short_list_keeps_its_order(self) -> None:
        self.assertEqual(self.passes("adce", "--eliminate-dead-functions", "--ccp", "--merge-return"),
                         ["adce", "sccp", "merge-return"])

    def test_nothing_moves_across_a_change_of_the_interface(self) -> None:
        passes = self.passes("list")
        self.assertEqual(self.passes("list", "--descriptor-scalar-replacement", "list"),
                         [*passes, "descriptor-scalar-replacement", *passes])

    def test_a_list_legalizes_what_needs_it(self) -> None:
        self.assertNotIn("resolve-resources", self.passes("list"))
        for name in ["material.frag.hlsl", "chosen.frag.hlsl", "interpolated.frag.hlsl", "unlegalized.spvasm"]:
            self.module = self.compiled(name)
            for words in ["list", "list no-validator"]:
                with self.subTest(name=name, words=words):
                    result = self.drive(*words.split())
                    self.assertEqual(result.stderr, b"")
                    self.assert_valid(result.stdout)

    def test_a_preset_legalizes_what_is_not_validated(self) -> None:
        self.module = self.compiled("interpolated-copy.spvasm")
        for preset in ["performance", "size"]:
            self.assert_valid(self.drive(preset, "no-validator").stdout)

    def test_a_list_keeps_what_only_opengl_allows(self) -> None:
        tools.run(tools.tool("glslang"), "-G", SHADERS / "opengl.frag", "-o", self.folder / "opengl.spv")
        self.module = self.read("opengl.spv")
        self.assertIn("OpTypeStruct", tools.disassemble(self.drive("list", "opengl").stdout))

    def test_what_a_list_cannot_legalize_is_a_warning(self) -> None:
        self.module = self.compiled("offset.frag.hlsl")
        self.assertRegex(self.drive("list").stderr, rb"\Awarning\|.*\[illegal-offset\]\n\Z")

    def test_any_pass_takes_unlegalized_code_that_is_not_validated(self) -> None:
        self.module = self.compiled("unlegalized.spvasm")
        self.assert_fails("--trim-capabilities", "storage class")
        self.assert_valid(self.drive("--trim-capabilities", "no-validator").stdout)


class Running(DriverTest):
    def test_an_error_has_its_place(self) -> None:
        self.module = self.compiled("illegal.frag.hlsl", "-g")
        self.assert_fails("legalization", r"illegal.frag.hlsl\|4\|[1-9].*illegal.frag.hlsl:4 \[illegal-interpolant\]")

    def test_a_module_that_is_passed_on_says_so(self) -> None:
        self.module = samples.module() + (1 << 16 | 8190).to_bytes(4, "little")
        result = self.drive("list", "no-validator")
        self.assertEqual(result.stdout, self.module)
        self.assertRegex(result.stderr, rb"\Awarning\|.*\[unknown-to-grammar\]\n\Z")

    def test_what_is_no_module_fails(self) -> None:
        for self.module in [b"", self.module[:100], b"text" * 8]:
            self.assert_fails("list no-validator", "spvopt: ")

    def test_no_exception_escapes(self) -> None:
        self.assert_gives("performance throwing-stream", "-O")
        for consumer in ["throwing-consumer", "no-consumer"]:
            for fault in ["few-ids", "fusion"]:
                self.assertEqual(self.drive(consumer, fault, status=1).stdout, self.module)

    def test_reports(self) -> None:
        report = self.drive("--ccp", "time-report", "validate-after-all").stderr.decode()
        self.assertEqual(re.findall(r"(?m)^(\S+) +[\d.]+ ms$", report), ["read", "lint", "sccp", "verify", "write"])
        self.assertRegex(self.drive("--ccp", "print-all").stderr.decode(),
                         r"(?s)before pass sccp\n.*ImageSample.*after last pass\n.*ImageSample")

    def test_threads(self) -> None:
        self.assert_gives("performance threads", "-O")
