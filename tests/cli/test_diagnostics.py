"""validate and lint, the levels of warnings, and the three formats of diagnostics."""

import fcntl
import json
import os
import pty
import re
import struct
import subprocess
import termios

from command import CommandTest
from support import samples, shader, tools

SHADER = """#version 450
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
vec4 fetch()
{
\treturn texture(image, uv);
}
void main()
{
    color = vec4(0);
    if (uv.x > 0.5)
        color = fetch();
}
"""
CODE = "divergent-derivative"

ASSEMBLY = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main"
OpExecutionMode %main ORIGIN
%file = OpString "FILE"
OpSource GLSL 450 %file "TEXT"
OpName %main "main"
OpName %result "NAME"
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%one = OpConstant %float 1
%main = OpFunction %void None %fn
%entry = OpLabel
LINE
%result = OPCODE %float %one
OpReturn
OpFunctionEnd
"""


def assembled(column=None, **parts):
    """By default, a module that lacks the capability for its one instruction."""
    parts = {"ORIGIN": "OriginUpperLeft", "FILE": "a.frag", "TEXT": "text", "NAME": "slope", "OPCODE": "OpDPdxFine",
             "LINE": "" if column is None else f"OpLine %file 1 {column}", **parts}
    text = re.sub("|".join(parts), lambda match: parts[match[0]], ASSEMBLY)
    return tools.run(tools.tool("spirv-as"), "--target-env", "vulkan1.0", "-", "-o", "-", stdin=text.encode()).stdout


class DiagnosticsTest(CommandTest):
    def compile(self, output="warns.spv", flags=("-gVS",)):
        self.write("warns.frag", SHADER.encode())
        tools.run(tools.tool("glslang"), "-V", *flags, "warns.frag", "-o", output, cwd=self.folder)

    def on_terminal(self, *arguments, columns=200, env=None):
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        environment = {**os.environ, "SPVOPT_SERVER": "", "TERM": "xterm", "NO_COLOR": "", **(env or {})}
        shown = b""
        with subprocess.Popen([tools.built("spvopt"), *arguments], stderr=theirs, cwd=self.folder, env=environment):
            os.close(theirs)
            try:
                while chunk := os.read(ours, 4096):
                    shown += chunk
            except OSError:  # how Linux ends a terminal's output
                pass
        os.close(ours)
        return shown.decode().replace("\r\n", "\n")


class Commands(DiagnosticsTest):
    def test_validate_gives_a_verdict_for_each_module_and_writes_nothing(self):
        self.write("in/a.spv", samples.module())
        self.write("in/deep/b.spv", assembled())
        self.write("in/junk.spv", samples.NOT_A_MODULE)
        before = self.contents()
        results = self.spvopt_json("validate", "-j2", "in", status=1)
        self.assertEqual([(result["input"], result["valid"]) for result in results],
                         [("in/a.spv", True), ("in/deep/b.spv", False), ("in/junk.spv", False)])
        self.assertEqual(self.contents(), before)
        self.assertEqual(self.spvopt("validate", "-", stdin=samples.module()).stderr, b"")
        self.spvopt("validate", "in", "missing.spv", status=2)

    def test_validate_respects_the_target(self):
        self.write("a.spv", assembled(OPCODE="OpDPdx", ORIGIN="OriginLowerLeft"))
        self.spvopt("validate", "a.spv")
        self.spvopt("validate", "--target-env=vulkan1.0", "a.spv", status=1)

    def test_validate_rejects_debug_info_that_optimizing_repairs(self):
        self.write("a.spv", shader.Shader(tools.TESTS / "passes/reader/repair-line-zero.spvasm").build())
        self.spvopt("validate", "a.spv", status=1)
        for flags in ([], ["-Werror", "-Wall"], ["-Wno-debug-info-repaired"]):
            self.assertEqual(self.spvopt(*flags, "a.spv", "-o", "b.spv").stderr, b"")
        for flag in ("--remarks", "-Wdebug-info-repaired"):
            self.assertRegex(self.spvopt(flag, "a.spv", "-o", "b.spv").stderr, rb"remark: .*\[debug-info-repaired\]")
        self.spvopt("-Werror=debug-info-repaired", "a.spv", "-o", "b.spv", status=1)

    def test_what_the_grammar_lacks_is_not_checked(self):
        module = samples.module() + struct.pack("<I", 1 << 16 | 0xFFF0)
        result = self.spvopt("validate", "-", stdin=module)
        self.assertRegex(result.stderr, rb"warning: the module is not checked.*\[unknown-to-grammar\]")
        self.spvopt("validate", "-Werror", "-", stdin=module, status=1)
        self.assertEqual(self.spvopt("-Werror", "-", "-o", "-", stdin=module, status=1).stdout, b"")
        quiet = self.spvopt("-Wno-unknown-to-grammar", "-", "-o", "-", stdin=module)
        self.assertEqual((quiet.stdout, quiet.stderr), (module, b""))

    def test_skipping_validation_leaves_the_verifier(self):
        for command in [["lint", "-"], ["-", "-o", "-"]]:
            self.spvopt(*command, stdin=assembled(), status=1)
            self.spvopt(*command, "--skip-validation", stdin=assembled())
            self.spvopt(*command, "--skip-validation", stdin=assembled(OPCODE="OpLoad"), status=1)

    def test_lint_gives_the_warnings_of_optimize(self):
        self.compile()
        alone = self.spvopt("lint", "warns.spv").stderr
        self.assertEqual(alone, self.spvopt("-O", "warns.spv", "-o", "out.spv").stderr)
        lines = alone.decode().splitlines()
        self.assertRegex(lines[0], rf"^warns.frag:7(:\d+)?: warning: .*\[{CODE}\]$")
        self.assertRegex(lines[1], r"^warns.frag:13(:\d+)?: note: called from `main`$")
        self.assertRegex(lines[2], r"^warns.frag:\d+(:\d+)?: note: ")

    def test_a_jobs_file_sets_options_for_each_module(self):
        self.compile()
        self.write("jobs", b'{"input": "warns.spv"}\n{"input": "warns.spv", "warningsAsErrors": true}\n')
        self.assertEqual([result["valid"] for result in self.spvopt_json("lint", "--jobs=jobs", status=1)],
                         [True, False])

    def test_usage_errors(self):
        self.write("a.spv", samples.module())
        for arguments, cause in [
            (["lint"], "needs files or folders"),
            (["lint", "a.spv", "-o", "b.spv"], "takes no -o"),
            (["validate", "-O", "a.spv"], "validate takes no -O"),
            (["validate", "--skip-validation", "a.spv"], "takes no --skip-validation"),
            (["lint", "-Wno-such-thing", "a.spv"], '"such-thing"'),
            (["lint", f"--warnings={CODE}=loud", "a.spv"], "=loud"),
            (["lint", "--color=blue", "a.spv"], "'blue'"),
            (["lint", "--json", "--diagnostics-format=sarif", "a.spv"], "both go to stdout"),
            (["--diagnostics-format=json", "a.spv", "-o", "-"], "both go to stdout"),
            (["lint", "--diagnostics-output=./a.spv", "a.spv"], "would replace"),
        ]:
            with self.subTest(arguments=arguments):
                self.assert_usage_error(*arguments, cause=cause)

    def test_a_daemon_says_the_same(self):
        self.compile()
        self.write("bad.spv", assembled(column=2))
        address = self.start_daemon().address
        for flags in [["validate", "--json", "--color=always"], ["lint", "--json", "--color=always", "-Werror"],
                      ["lint", "--diagnostics-format=sarif"], ["lint", "-Wno-all"]]:
            with self.subTest(flags=flags):
                local = self.spvopt(*flags, ".", status=1)
                remote = self.spvopt(*flags, f"--connect={address}", ".", status=1)
                self.assertEqual((remote.stdout, remote.stderr), (local.stdout, local.stderr))


class Levels(DiagnosticsTest):
    def test_flags_set_the_level(self):
        self.compile()
        for flags, severities in [
            ([f"-Wno-{CODE}"], []),
            (["-Wno-all"], []),
            ([f"-W{CODE}", "-Wno-all"], ["warning"]),
            ([f"-Wno-{CODE}", f"-W{CODE}"], ["warning"]),
            ([f"-Werror={CODE}"], ["error"]),
            ([f"--warnings=division-by-zero=off,{CODE}=error"], ["error"]),
            (["-Werror"], ["error"]),
            (["-Werror", f"-Wno-{CODE}"], []),
            (["-Werror", f"-Wno-error={CODE}"], ["warning"]),
        ]:
            with self.subTest(flags=flags):
                [result] = self.spvopt_json("lint", *flags, "warns.spv", status=int("error" in severities))
                self.assertEqual([diagnostic["severity"] for diagnostic in result["diagnostics"]], severities)

    def test_a_warning_made_an_error_stops_the_output(self):
        self.compile()
        [result] = self.spvopt_json("-O", "-Werror", "warns.spv", "-o", "out.spv", status=1)
        self.assertEqual((result["error"]["code"], result["error"]["data"]["diagnostics"][0]["code"]), (-32010, CODE))
        self.assertNotIn("out.spv", self.contents())

    def test_a_remark_has_a_level_only_by_its_own_code(self):
        self.compile()
        command = ["-O", "--remarks", "-Wno-all", "warns.spv", "-o", "out.spv"]
        self.assertRegex(self.spvopt(*command, "-Werror").stderr, rb"remark: .*\[inlined\]")
        self.assertNotIn(b"[inlined]", self.spvopt(*command, "-Wno-inlined").stderr)
        self.assertRegex(self.spvopt(*command, "-Werror=inlined", status=1).stderr, rb"error: .*\[inlined\]")

    def test_an_error_cannot_be_switched_off(self):
        self.assertIn(b": error: ", self.spvopt("validate", "-Wno-all", "-", stdin=assembled(), status=1).stderr)

    def test_every_warning_is_listed_and_documented(self):
        listed = {line.split()[0] for line in self.spvopt("--list-warnings").stdout.decode().splitlines()}
        sources = "".join(path.read_text() for folder in ["spirv", "debuginfo", "opt"]
                          for path in (tools.ROOT / folder).rglob("*.c"))
        raised = set(re.findall(
            r'(?:job_warn\([^,]+|remark_(?:done|missed)\([^,]+,[^,]+|FAILURE_UNSUPPORTED),\s+"([a-z-]+)"', sources))
        self.assertLessEqual(raised | {CODE}, listed)
        manual = "".join(path.read_text() for path in (tools.ROOT / "docs").rglob("*.md"))
        self.assertEqual([code for code in listed if f"`{code}`" not in manual], [])


class Text(DiagnosticsTest):
    def excerpt(self, text, before, **terminal):
        self.write("a.spv", assembled(TEXT=text, column=len(before.encode()) + 1))
        return self.on_terminal("validate", "--color=never", "a.spv", **terminal).splitlines()[1:]

    def test_the_caret_allows_for_tabs_and_wide_and_combining_characters(self):
        before = "a\t/* 日本 e\u0301 */ "
        self.assertEqual(self.excerpt(before + "x = 1;", before),
                         ["    1 | a       /* 日本 e\u0301 */ x = 1;", "      | " + " " * 21 + "^"])

    def test_a_long_line_is_cut_around_the_caret(self):
        source, caret = self.excerpt("a" * 300 + "X" + "b" * 300, "a" * 300, columns=60)
        self.assertRegex(source, r"^    1 \| \.\.\.a+Xb+\.\.\.$")
        self.assertEqual((len(source), caret.index("^")), (60, source.index("X")))

    def test_without_a_column_the_statement_is_underlined(self):
        self.write("a.spv", assembled(TEXT="  x = 1;", column=0))
        self.assertEqual(self.on_terminal("validate", "--color=never", "a.spv").splitlines()[2], "      |   ^~~~~~")

    def test_colour(self):
        self.write("a.spv", assembled(column=1))
        for flags, env, is_colored in [([], {}, True), ([], {"NO_COLOR": "1"}, False), ([], {"TERM": "dumb"}, False),
                                       (["--color=never"], {}, False), (["--color=always"], {"NO_COLOR": "1"}, True)]:
            with self.subTest(flags=flags, env=env):
                shown = self.on_terminal("validate", *flags, "a.spv", env=env)
                self.assertEqual(("\x1b[" in shown, "1 | text" in shown), (is_colored, True))
        self.assertNotRegex(self.spvopt("validate", "a.spv", status=1).stderr, rb"\x1b|\| text")

    def test_no_control_character_of_a_module_gets_out(self):
        odd = "\x1b]0;t\x07\x7f\u009b2J\u202e"
        self.write("in/a.spv", assembled(FILE=odd, TEXT=odd + "x", column=len(odd.encode()) + 1))
        self.write("in/b.spv", assembled(NAME=odd + "\nforged"))
        outputs = [self.on_terminal("validate", "--color=never", f"in/{name}.spv") for name in "ab"]
        source, caret = outputs[0].splitlines()[1:]
        self.assertEqual(caret.index("^"), len(source) - 1)
        for flag in ["--json", "--diagnostics-format=json", "--diagnostics-format=sarif"]:
            outputs.append(self.spvopt("validate", flag, "in", status=1).stdout.decode())
        outputs.append(self.spvopt("--skip-validation", "--print-all", "in", "-o", "out/").stderr.decode())
        for output in outputs:
            self.assertNotRegex(output, "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]|\nforged")

    def test_without_lines_the_instruction_is_shown(self):
        lines = self.spvopt("validate", "-", stdin=assembled(), status=1).stderr.decode().splitlines()
        self.assertRegex(lines[0], r"^<stdin>: error: .*\(at word \d+\) \[")
        self.assertRegex(lines[1], r"^      \| %slope = OpDPdxFine %\d+ %\d+ ; in %main$")
        self.compile(flags=())
        self.assertRegex(self.spvopt("-O", "warns.spv", "-o", "out.spv").stderr,
                         rb"^warns.spv: warning: .*\n.* = OpImageSampleImplicitLod .* ; in %fetch\n")


class Formats(DiagnosticsTest):
    def sarif(self, *arguments, status=0):
        log = json.loads(self.spvopt(*arguments, "--diagnostics-format=sarif", status=status).stdout)
        self.assertEqual(log["version"], "2.1.0")
        [run] = log["runs"]
        for result in run["results"]:
            self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], result["ruleId"])
        return run

    def test_json(self):
        self.compile()
        result = self.spvopt("lint", "--diagnostics-format=json", "warns.spv")
        found = json.loads(result.stdout)
        self.assertEqual([result.stderr, found["input"], found["code"], found["line"], found["sourceLine"]],
                         [b"", "warns.spv", CODE, 7, SHADER.splitlines()[6]])
        self.assertEqual([(frame["function"], frame["line"]) for frame in found["inlinedAt"]], [("main", 13)])
        self.assertIn(12, [note.get("line") for note in found["notes"]])
        opcode, = struct.unpack_from("<H", self.read("warns.spv"), 4 * found["wordOffset"])
        self.assertEqual(opcode, 87)  # OpImageSampleImplicitLod

    def test_one_sarif_log_holds_the_whole_run(self):
        self.compile("a.spv")
        self.compile("b c.spv", flags=())
        run = self.sarif("-O", ".", "-o", "out/")
        self.assertTrue(run["invocations"][0]["executionSuccessful"])
        self.assertEqual([rule["id"] for rule in run["tool"]["driver"]["rules"]], [CODE])
        with_lines, without = (result["locations"][0]["physicalLocation"] for result in run["results"])
        self.assertEqual((with_lines["artifactLocation"]["uri"], with_lines["region"]["startLine"]), ("warns.frag", 7))
        self.assertEqual(without["artifactLocation"]["uri"], "./b%20c.spv")
        self.assertIn("byteOffset", without["region"])
        self.assertTrue(run["results"][0]["relatedLocations"][0]["message"]["text"])
        self.assertEqual([frame["location"]["physicalLocation"]["region"]["startLine"]
                          for frame in run["results"][0]["stacks"][0]["frames"]], [7, 13])

    def test_sarif_has_uris_and_counts_characters(self):
        for path, uri in [("/a b/é#1%.frag", "file:///a%20b/%C3%A9%231%25.frag"), ("a:b?.frag", "a%3Ab%3F.frag"),
                          (r"C:\\src\\a.frag", "file:///C:/src/a.frag")]:
            self.write("a.spv", assembled(FILE=path, TEXT="日本x", column=7))
            [result] = self.sarif("validate", "a.spv", status=1)["results"]
            place = result["locations"][0]["physicalLocation"]
            self.assertEqual((place["artifactLocation"]["uri"], place["region"]["startColumn"]), (uri, 3))

    def test_sarif_tells_a_clean_run_from_a_failed_one(self):
        self.write("a.spv", samples.module())
        for flags, status in [([], 0), (["--connect=unix:none.sock"], 3)]:
            run = self.sarif("validate", *flags, "a.spv", status=status)
            self.assertEqual((run["results"], run["invocations"][0]["executionSuccessful"]), ([], status == 0))

    def test_the_log_can_go_to_a_file(self):
        self.compile()
        result = self.spvopt("--diagnostics-format=sarif", "--diagnostics-output=log", "warns.spv", "-o", "-")
        self.assertEqual((result.stdout[:4], result.stderr), (b"\x03\x02\x23\x07", b""))
        self.assertEqual(len(json.loads(self.read("log"))["runs"][0]["results"]), 1)
        self.spvopt("lint", "--diagnostics-output=missing/log", "warns.spv", status=2)
