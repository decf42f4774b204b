"""Lists of files, trees, and jobs files."""

import contextlib
import json
import os
import subprocess

from command import CommandTest
from support import samples, spvopt, tools


class Trees(CommandTest):
    def test_relative_paths_are_kept(self):
        self.write_samples({"in/a.spv": 1, "in/deep/er/a.spv": 2, "in/é b.spv": 3, "in/a.dbg.spv": 4, "in/a.txt": 5,
                            "elsewhere/one.bin": 6})
        (self.folder / "in/circle").symlink_to(".")
        result = self.spvopt("-O", "in", "elsewhere/one.bin", "-o", "new/out/")
        self.assertEqual(self.tags("new/out"), {"a.spv": 1, "deep/er/a.spv": 2, "é b.spv": 3, "one.bin": 6})
        self.assertEqual(result.stderr, b"")

    def test_threads_change_neither_outputs_nor_their_order(self):
        names = [f"in/{tag % 5}/{tag:02}.spv" for tag in range(1, 60)]
        self.write_samples({name: tag for tag, name in enumerate(names, 1)})
        self.spvopt("-O", "-j1", "in", "-o", "one/")
        lines = self.spvopt_json("-O", "-j", "8", "in", "-o", "eight/")
        self.assertEqual([line["input"] for line in lines], sorted(names))
        self.assertEqual(self.contents("eight"), self.contents("one"))

    def test_in_place(self):
        self.write_samples({"in/a.spv": 1, "in/sub/b.spv": 2})
        self.spvopt("-O", "in", "-o", "in")
        self.assertEqual(self.read("in/sub/b.spv"), spvopt.optimize(samples.module(2), "-O"))

    def test_an_output_folder_inside_the_input_is_not_searched(self):
        self.write_samples({"a.spv": 1})
        for _ in range(2):
            self.spvopt(".", "-o", "out/")
        self.assertEqual(self.tags("out"), {"a.spv": 1})

    def test_the_others_are_written_and_the_highest_status_wins(self):
        self.write_samples({"in/a.spv": 1, "in/c.spv": 3})
        self.write("in/b.spv", samples.NOT_A_MODULE)
        self.assertIn(b"1 of 3 modules", self.spvopt("in", "-o", "out/", status=1).stderr)
        self.assertEqual(self.tags("out"), {"a.spv": 1, "c.spv": 3})
        lines = self.spvopt_json("missing.spv", "in", "-o", "out/", status=2)
        self.assertEqual([line.get("error", {}).get("code") for line in lines], [-32020, None, -32010, None])

    def test_usage_errors_come_before_any_output(self):
        self.write_samples({"a/x.spv": 1, "a/y.spv": 2, "b/y.spv": 3, "sources/x.frag": 4})
        for arguments, cause in [
            (["a", "b", "-o", "out/"], "same output out/y.spv"),
            (["a/x.spv", "a/y.spv", "-o", "out.spv"], "write -o out.spv/"),
            (["a", "-o", "-"], "stdout"),
            (["-", "-o", "out/"], "stdin has no name"),
            (["a", "sources", "-o", "out/"], "no *.spv file under sources"),
        ]:
            with self.subTest(arguments=arguments):
                self.assert_usage_error(*arguments, cause=cause)

    def test_a_terminal_gets_a_progress_bar_that_is_cleared(self):
        self.write_samples({"in/a.spv": 1, "in/c.spv": 3})
        self.write("in/b.spv", b"")
        controller, terminal = os.openpty()
        self.addCleanup(os.close, controller)
        subprocess.run([tools.built("spvopt"), "--connect=", "in", "-o", "out/"], stderr=terminal, cwd=self.folder,
                       env={**os.environ, "TERM": "xterm", "NO_COLOR": "1"}, timeout=tools.HANG_SECONDS)
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # how Linux reports a terminal's end
            while chunk := os.read(controller, 4096):
                shown += chunk
        self.assertIn(b"0/3 [---", shown)
        self.assertIn(b"\r\x1b[Kin/b.spv: error", shown)
        self.assertTrue(shown.endswith(b"\r\x1b[Kspvopt: error: 1 of 3 modules were not written\r\n"), shown)


def job(input="a.spv", output="out/a.spv", **params):
    return json.dumps({"input": input, "output": output, **params}, ensure_ascii=False).encode()


class JobsFiles(CommandTest):
    def setUp(self):
        super().setUp()
        self.write_samples({"a.spv": 1, "é.spv": 2})

    def test_a_line_overrides_the_flags(self):
        lines = [job(output="out/plain"), job(output="out/stripped", debugInfo="strip", name="stripped"),
                 job(output="out/untouched", pipeline="")]
        self.spvopt("-O", "--jobs=-", stdin=b"\n".join(lines))
        module = samples.module()
        self.assertEqual(self.contents("out"), {"plain": spvopt.optimize(module, "-O"),
                                                "stripped": spvopt.optimize(module, "-O", "--debug-info=strip"),
                                                "untouched": spvopt.optimize(module)})

    def test_files_as_people_save_them(self):
        for name, start, end in [("crlf", b"", b"\r\n"), ("cr", b"", b"\r"), ("mark", b"\xef\xbb\xbf", b"\n"),
                                 ("blank", b"\n \n", b"\n\t\n\n"), ("spaces", b"  ", b" \t\n  ")]:
            with self.subTest(name):
                self.write("jobs", start + job("a.spv", f"{name}/1") + end + job("é.spv", f"{name}/2") + end)
                self.spvopt("--jobs", "jobs")
                self.assertEqual(self.tags(name), {"1": 1, "2": 2})

    def test_an_empty_file_is_no_work(self):
        self.assertEqual(self.spvopt("--jobs=-", "--json", stdin=b"\n").stdout, b"")

    def test_a_job_for_another_build_is_not_run(self):
        self.write("jobs", job(buildId="other"))
        self.assert_usage_error("--jobs=jobs", cause="[wrong-build]")

    def test_a_bad_line_stops_everything(self):
        for line, cause in [
            (b'{"input": "a.spv",}', "jobs:3:19: expected a name"),
            (b'{"input": "C:\\shaders"}', "a backslash is written"),
            (b"[]", "jobs:3: each line must be one JSON object"),
            (b'{"input": "a.spv"}', 'jobs:3: "output" is missing'),
            (job(output=""), '"output" is empty'),
            (job(output="b", debug="strip"), 'jobs:3: unknown parameter "debug"'),
            (job(output="b", pipeline="no-such-pass"), "no-such-pass"),
            (job(output=f"{self.folder}/out/./new/../a.spv"), "same output"),
            (job("out/a.spv", "b"), "the input of one job and the output of another"),
            (job(output="-") + b"\n" + job(output="-"), "stdout"),
            (job("-", "b") + b"\n" + job("-", "c"), "stdin"),
        ]:
            with self.subTest(line=line):
                self.write("jobs", job() + b"\r\n\r\n" + line)
                self.assert_usage_error("--jobs=jobs", cause=cause)

    def test_files_that_cannot_be_used(self):
        self.write("wide", job().decode().encode("utf-16"))
        self.assert_usage_error("--jobs=wide", cause="save it as UTF-8")
        self.assert_usage_error("--jobs=missing", cause="cannot read the jobs file missing")
        self.assert_usage_error("--jobs=4", "a.spv", "-o", "b.spv", cause="-j sets")
