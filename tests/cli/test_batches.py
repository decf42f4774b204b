"""What a batch in one process shares between its jobs changes none of their results."""

import json
import os
import signal
import subprocess

from command import CommandTest
from support import samples, tools
from support.daemon import wait_until
from support.shader import Shader


class Permutations(CommandTest):
    def test_jobs_that_share_an_input_give_what_each_gives_alone(self):
        self.write("uber.spv", Shader(tools.TESTS / "cases/spec-constants-stay-open.comp").build(debug_info=True))
        self.write("bad.spv", samples.NOT_A_MODULE)
        constants = [{}, {"0": 3}, {"0": 1.5}, {"2": True, "99": 1}, {}]
        options = [{}, {"debugInfo": "split"}, {"debugInfo": "split", "keepNames": True}, {"pipeline": ""},
                   {"pipeline": "Os", "remarks": True}, {"input": "bad.spv"}]
        jobs = [{"input": "uber.spv", **option, **({"specConstants": values} if values else {})}
                for turn, option in enumerate(options) for values in constants[turn % 2:]]

        def run(folder, *flags):
            lines = [json.dumps({**job, "output": f"{folder}/{i}.spv"}) for i, job in enumerate(jobs)]
            self.write("jobs", "\n".join(lines).encode())
            output = self.spvopt("-O", "--jobs=jobs", *flags, status=1).stdout.decode()
            return sorted(output.replace(f"{folder}/", "").splitlines()), self.contents(folder)

        lines, files = run("alone", "--json", "--time-report")  # which shares nothing
        self.assertGreater(len(set(files.values())), 10)
        self.assertEqual(run("one", "--json", "-j1"), (lines, files))
        self.assertEqual(run("three", "-j3"), ([], files))


class Order(CommandTest):
    def test_the_largest_input_is_begun_first_and_reported_in_its_place(self):
        """Each thread that takes a pipe is held there, so the last file is written only if it came before them."""
        self.write("z.spv", samples.module(3, source_bytes=4000))
        pipes = ["a.spv", "b.spv"]
        for name in pipes:
            os.mkfifo(self.folder / name)
        words = ["--connect=", "--json", "-j2", *pipes, "z.spv", "-o", "out/"]
        command = subprocess.Popen([tools.built("spvopt"), *words], cwd=self.folder, stdout=subprocess.PIPE)
        self.addCleanup(command.kill)
        wait_until((self.folder / "out/z.spv").exists)
        for name in pipes:
            self.write(name, samples.module(1))
        lines = command.communicate(timeout=tools.HANG_SECONDS)[0].splitlines()
        self.assertEqual([json.loads(line)["input"] for line in lines], [*pipes, "z.spv"])


class Interruption(CommandTest):
    def freeze_in_a_write(self, output):
        """Gives a command that is stopped with a temporary file in hand, or None if it finished first."""
        command = subprocess.Popen([tools.built("spvopt"), "--connect=", "-j2", "in", "-o", f"{output}/"],
                                   cwd=self.folder, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.addCleanup(command.kill)
        while command.poll() is None:
            if any(output.glob(".*.tmp")):
                os.kill(command.pid, signal.SIGSTOP)
                os.waitid(os.P_PID, command.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
                if any(output.glob(".*.tmp")):
                    return command
                os.kill(command.pid, signal.SIGCONT)
        self.assertEqual(command.returncode, 0)
        return None

    def test_a_signal_leaves_only_whole_outputs(self):
        module = samples.module(1, source_bytes=200_000)
        for n in range(100):
            self.write(f"in/{n}.spv", module)
        for number in (signal.SIGINT, signal.SIGTERM):
            output = self.folder / number.name
            while not (command := self.freeze_in_a_write(output)):
                pass
            command.send_signal(number)
            command.send_signal(signal.SIGCONT)
            self.assertEqual(command.wait(tools.HANG_SECONDS), -number)
            self.assertEqual(list(output.glob(".*")), [])
            self.assertEqual(len(set(self.contents(output).values())), 1)


class Conflicts(CommandTest):
    def test_one_file_is_known_by_all_its_names(self):
        self.write_samples({"a.spv": 1, "b.spv": 2, "out/x.spv": 3})
        (self.folder / "link").symlink_to("out")
        (self.folder / "out/y.spv").symlink_to("x.spv")
        for first, second in [("out/x.spv", "out/y.spv"), ("out/new.spv", "link/new.spv"), ("x", "./x"),
                              ("out/new/x", "link/new/../new//x")]:
            with self.subTest(second):
                jobs = [{"input": "a.spv", "output": first}, {"input": "b.spv", "output": second}]
                self.write("jobs", "\n".join(map(json.dumps, jobs)).encode())
                self.assert_usage_error("--jobs=jobs", cause="two jobs have the same output")
