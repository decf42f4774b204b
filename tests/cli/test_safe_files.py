"""Nothing that the command writes replaces what it reads, or shows it to more people."""

import json
import os
import stat
import subprocess

from command import CommandTest
from support import samples, tools

SPLIT = ["-O", "--debug-info=split"]


def jobs(*pairs):
    return "".join(json.dumps({"input": source, "output": output}) + "\n" for source, output in pairs).encode()


class InputsAreSpared(CommandTest):
    def test_by_a_twin(self):
        self.write_samples({"sky.dbg.spv": 1, "other.spv": 2})
        (self.folder / "link.spv").symlink_to("sky.dbg.spv")
        (self.folder / "alias.dbg.spv").symlink_to("other.spv")
        self.write("one.jsonl", jobs(("sky.dbg.spv", "new/../sky.spv")))
        self.write("two.jsonl", jobs(("other.spv", "sky.spv"), ("link.spv", "out.spv")))
        for arguments in [["sky.dbg.spv", "-o", "sky.spv"], ["link.spv", "-o", f"{self.folder}/sky"],
                          ["other.spv", "-o", "alias.spv"], ["--jobs=one.jsonl"], ["--jobs=two.jsonl"]]:
            with self.subTest(arguments=arguments):
                self.assert_usage_error(*SPLIT, *arguments, cause="would replace the input")
        self.spvopt(*SPLIT, "--symbols=symbols", "sky.dbg.spv", "-o", "sky.spv")
        self.assertEqual(self.read("sky.dbg.spv"), samples.module(1))

    def test_on_stdin(self):
        path = self.write("sky.dbg.spv", samples.module())
        for arguments in [[*SPLIT, "-o", "sky.spv"], ["report", "-", "-o", path.name],
                          ["lint", "-", f"--diagnostics-output={path.name}"]]:
            with self.subTest(arguments=arguments), path.open("rb") as stdin:
                result = subprocess.run([tools.built("spvopt"), *arguments], stdin=stdin, cwd=self.folder,
                                        capture_output=True)
                self.assertEqual((result.returncode, self.contents()), (2, {path.name: samples.module()}))

    def test_files_of_arguments(self):
        self.write_samples({"a.spv": 1})
        self.write("flags", b"-O\n")
        self.write("jobs", jobs(("a.spv", "./jobs")))
        for arguments in [["--jobs=jobs"], ["@flags", "a.spv", "-o", "flags"],
                          ["-Oconfig=flags", "a.spv", "-o", "flags"],
                          ["--flagfile=flags", "a.spv", "-o", "b.spv", "--diagnostics-output=flags"],
                          ["--token-file=flags", "a.spv", "-o", "flags"], ["report", "@flags", "a.spv", "-o", "flags"]]:
            with self.subTest(arguments=arguments):
                self.assert_usage_error(*arguments, cause="which this run reads")

    def test_a_module_does_not_follow_a_link_onto_its_new_twin(self):
        self.write_samples({"a.spv": 1})
        (self.folder / "x.spv").symlink_to("x.dbg.spv")
        self.assert_usage_error(*SPLIT, "a.spv", "-o", "x.spv", cause="the debug twin x.dbg.spv would replace")

    def test_a_hard_link_is_another_file(self):
        os.link(self.write("a.spv", samples.module()), self.folder / "x.dbg.spv")
        self.spvopt(*SPLIT, "a.spv", "-o", "x.spv")
        self.assertEqual(self.read("a.spv"), samples.module())


class Readers(CommandTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.umask, os.umask(0o022))

    def modes(self, folder):
        return {stat.S_IMODE((self.folder / folder / name).stat().st_mode) for name in self.contents(folder)}

    def test_no_file_has_more_than_its_input(self):
        path = self.write("a.spv", samples.module())
        remote = f"--connect={self.start_daemon().address}"
        for given, expected in [(0o600, 0o600), (0o400, 0o600), (0o660, 0o640), (0o604, 0o600), (0o444, 0o644)]:
            with self.subTest(mode=oct(given)):
                path.chmod(given)
                out = f"{given:o}"
                self.write(f"{out}/a.dbg.spv", b"of an earlier build")
                self.spvopt(*SPLIT, "--remarks", f"--diagnostics-output={out}/log", "a.spv", "-o", f"{out}/")
                self.spvopt(*SPLIT, remote, f"--symbols={out}/symbols", "a.spv", "-o", f"{out}/remote.spv")
                self.spvopt("report", "a.spv", "-o", f"{out}/page.html")
                self.assertEqual((len(self.contents(out)), self.modes(out)), (6, {expected}))

    def test_the_owner_of_a_private_input_can_read_the_outputs(self):
        path = self.write("in/a.spv", samples.module())
        owner = os.geteuid() or 1
        os.chown(path, owner, -1)
        path.chmod(0o600)
        self.spvopt(*SPLIT, "in/a.spv", "-o", "in/a.spv")
        self.assertEqual([each.stat().st_uid for each in path.parent.iterdir()], [owner, owner])

    def test_each_job_follows_its_own_input(self):
        self.write("in/secret/a.spv", samples.module(1)).chmod(0o600)
        self.write("in/open/a.spv", samples.module(2))
        self.spvopt(*SPLIT, "in", "-o", "out/")
        self.assertEqual((self.modes("out/secret"), self.modes("out/open")), ({0o600}, {0o644}))

    def test_a_group_s_input_gives_that_group_s_output(self):
        path = self.write("a.spv", samples.module())
        group = next((group for group in [*os.getgroups(), *[1] * (os.geteuid() == 0)] if group != os.getegid()), None)
        if group is not None:
            os.chown(path, -1, group)
        path.chmod(0o640)
        self.spvopt(*SPLIT, "a.spv", "-o", "out/")
        self.assertEqual((self.modes("out"), (self.folder / "out/a.dbg.spv").stat().st_gid),
                         ({0o640}, path.stat().st_gid))


class SharedInput(CommandTest):
    def test_a_warning_comes_once_and_an_error_names_its_job(self):
        self.write_samples({"a.spv": 1, "b.spv": 2})
        lines = jobs(*(("a.spv", f"out/{number}.spv") for number in range(50)), ("b.spv", "out/b.spv"))
        self.write("jobs", lines + b'\n{"input": "a.spv", "output": "out/last.spv", "maxIdBound": 2}\n')
        for flags in [[], [f"--connect={self.start_daemon().address}"]]:
            result = self.spvopt("--jobs=jobs", "--specialize=7=1", "--json", *flags, status=1)
            self.assertEqual([line.split(": ")[:2] for line in result.stderr.decode().splitlines()], [
                ["a.spv", "warning"], ["b.spv", "warning"], ["a.spv", "error"], ["jobs:53", "note"],
                ["spvopt", "error"]])
            self.assertIn(b"in the job for out/last.spv", result.stderr)
            self.assertEqual(result.stdout.count(b"unknown-spec-id"), 51)
