"""Flags, exit statuses, and how one output is written."""

import os
import resource
import stat
import subprocess

from command import CommandTest
from support import samples, spvopt, tools

MODULE = samples.module()


class Flags(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in.spv", MODULE)

    def report(self, *flags):
        return self.spvopt_json(*flags, "in.spv", "-o", "out.spv")[0]

    def passes(self, *flags):
        return [step["name"] for step in self.report(*flags)["stats"]["passes"]]

    def test_the_default_is_no_pass(self):
        self.assertEqual(self.passes(), [])
        self.assertEqual(self.report("-O")["stats"]["after"]["functions"], 1)

    def test_steps_accumulate_in_order(self):
        self.assertEqual(self.passes("--passes=adce", "-O", "--passes", "ssa-rewrite,inline"),
                         ["adce", *self.passes("-O"), "ssa-rewrite", "inline"])

    def test_strip(self):
        self.assertIn(b"named_main", spvopt.optimize(MODULE, "--debug-info=keep"))
        self.assertNotIn(b"named_main", spvopt.optimize(MODULE, "--debug-info", "strip"))

    def test_json_has_the_result_without_its_module(self):
        self.assertEqual(sorted(self.report("-O")),
                         ["buildId", "cached", "codeHash", "diagnostics", "input", "layoutHash", "output", "stats"])

    def test_help_and_the_manual_name_the_same_flags(self):
        shown = {word.split("=")[0] for word in self.spvopt("--help").stdout.decode().split() if word.startswith("--")}
        manual = (tools.ROOT / "docs/reference/cli.md").read_text()
        self.assertLessEqual({"--passes", "--keep-names", "--connect"}, shown)
        self.assertEqual([flag for flag in shown if f"`{flag}" not in manual], [])

    def test_help_puts_the_text_of_a_long_flag_under_the_others(self):
        lines = self.spvopt("--help").stdout.decode().splitlines()
        column = next(line.index("Optimize for size") for line in lines if line.startswith("  -Os"))
        below = lines[lines.index("  --debug-info=keep|lines|strip|split") + 1]
        self.assertEqual(below.index("Keep debug info true"), column)

    def test_usage_errors(self):
        paths = ["in.spv", "-o", "out.spv"]
        for arguments, cause in [
            ([], "no input"),
            (["in.spv"], "no output"),
            (["in.spv", "-o"], "-o needs a value"),
            ([*paths, "-o", "other.spv"], "twice"),
            ([*paths, "--fast"], "'--fast'"),
            ([*paths, "--keep-names=no"], "takes no value"),
            ([*paths, "--debug-info=most"], "keep, lines, strip or split"),
            ([*paths, "--passes=no-such-pass"], "no-such-pass"),
            ([*paths, "--target-env=vulkan9"], "vulkan9"),
            ([*paths, "-j0"], "-j needs a whole number"),
            ([*paths, "--connect=daemon.sock"], "unix:PATH"),
            (["in.spv", "-o", "-", "--json"], "stdout"),
        ]:
            with self.subTest(arguments=arguments):
                self.assert_usage_error(*arguments, cause=cause)

    def test_two_dashes_end_the_flags(self):
        self.write("-O", samples.module(7))
        self.assertEqual(samples.tag_of(self.spvopt("-o", "-", "--", "-O").stdout), 7)


class Files(CommandTest):
    def test_in_place_is_silent_and_keeps_the_mode(self):
        path = self.write("in.spv", MODULE)
        path.chmod(0o640)
        result = self.spvopt("-O", "in.spv", "-o", "in.spv")
        self.assertEqual((result.stdout, result.stderr), (b"", b""))
        self.assertEqual(self.contents(), {"in.spv": spvopt.optimize(MODULE, "-O")})
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o640)

    def test_a_rejected_input_leaves_the_old_output(self):
        self.write("out.spv", b"old")
        for data in [b"", MODULE[:-6], samples.NOT_A_MODULE]:
            self.write("in.spv", data)
            result = self.spvopt("-O", "in.spv", "-o", "out.spv", status=1)
            self.assertRegex(result.stderr.decode(), r"\Ain\.spv: error: .+ \[[a-z0-9-]+\]\n\Z")
            self.assertEqual(self.contents(), {"in.spv": data, "out.spv": b"old"})

    def test_a_write_that_fails_half_way_leaves_the_old_output(self):
        self.write("out.spv", b"old")
        result = subprocess.run([tools.built("spvopt"), "--connect=", "-", "-o", "out.spv"], input=MODULE,
                                capture_output=True, cwd=self.folder,
                                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40)))
        self.assertEqual(result.returncode, 2)
        self.assertIn(b"cannot write out.spv", result.stderr)
        self.assertEqual(self.contents(), {"out.spv": b"old"})

    def test_missing_files(self):
        self.assert_usage_error("in.spv", "-o", "out.spv", cause="in.spv: error: cannot read it: no such file")
        self.write("in.spv", MODULE)
        self.assert_usage_error("in.spv", "-o", "missing/out.spv", cause="cannot write missing/out.spv")

    def test_a_link_stays_a_link(self):
        self.write("real/out.spv", b"old")
        (self.folder / "link.spv").symlink_to("real/out.spv")
        self.spvopt("-", "-o", "link.spv", stdin=MODULE)
        self.assertTrue((self.folder / "link.spv").is_symlink())
        self.assertEqual(self.tags("real"), {"out.spv": 1})

    def test_a_pipe_is_written_into(self):
        os.mkfifo(self.folder / "pipe")
        reader = os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        self.spvopt("-", "-o", "pipe", stdin=MODULE)
        self.assertEqual(os.read(reader, 1 << 16), spvopt.optimize(MODULE))

    def test_odd_bytes_reach_neither_the_terminal_nor_json(self):
        name = os.fsdecode(b"caf\xc3\xa9\x1b[2J\xff.spv")
        self.write(name, b"")
        self.assertIn("café\\x1b[2J\\xff.spv: error", self.spvopt(name, "-o", "out.spv", status=1).stderr.decode())
        [line] = self.spvopt_json(name, "-o", "out.spv", status=1)
        self.assertEqual((line["input"], line["error"]["code"]), ("café\x1b[2J\ufffd.spv", -32010))
