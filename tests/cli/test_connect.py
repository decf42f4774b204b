"""spvopt through a daemon: a real one, and a scripted one for what a real one does not do."""

import json
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

from command import CommandTest
from support import samples, tools
from support.daemon import TOKEN, frame, read_frame, wait_until


class RealDaemon(CommandTest):
    def test_it_makes_no_difference_to_what_is_written_or_said(self):
        self.write_samples({f"in/{tag % 3}/{tag}.spv": tag for tag in range(1, 300)})
        self.write("in/bad.spv", samples.NOT_A_MODULE)
        self.write("in/large.spv", samples.module(source_bytes=3 << 20))
        daemon = self.start_daemon(workers=2)
        for flags in [[], ["-O", "--debug-info=strip", "--keep-names", "--target-env=vulkan1.1"]]:
            with self.subTest(flags=flags):
                arguments = [*flags, "--json", "in", "missing.spv", "-o", "out/"]
                remote = self.spvopt(f"--connect={daemon.address}", *arguments, status=2)
                outputs = self.contents("out")
                local = self.spvopt(*arguments, status=2)
                self.assertEqual((remote.stdout, remote.stderr), (local.stdout, local.stderr))
                self.assertTrue(outputs == self.contents("out"))
        self.assertEqual(daemon.connect().status()["jobs"]["done"], 600)

    def test_the_environment_names_the_daemon_unless_a_flag_does(self):
        daemon = self.start_daemon()
        for flags, jobs_done in [([], 1), (["--connect="], 1)]:
            self.spvopt(*flags, "-", "-o", "-", stdin=samples.module(), env={"SPVOPT_SERVER": daemon.address})
            self.assertEqual(daemon.connect().status()["jobs"]["done"], jobs_done)

    def test_status(self):
        daemon = self.start_daemon(workers=2)
        environment = {"SPVOPT_SERVER": daemon.address}
        self.spvopt("-", "-o", "-", stdin=samples.module(), env=environment)
        shown = self.spvopt("status", env=environment).stdout.decode()
        self.assertRegex(shown, r"(?s)^spvoptd .* 0 queued, 0 running, 1 done, 0 failed\n.* of 2 alive, 0 died\n")
        self.assertRegex(shown, r"\ncache +0 hits, 0 joins, 1 misses, 0 evictions, 1 entries in \d+ bytes\n$")
        [status] = self.spvopt_json("status", f"--connect={daemon.address}")
        self.assertEqual((status["pid"], status["jobs"]["done"]), (daemon.connect().status()["pid"], 1))

    def test_status_shows_a_redis_that_is_of_no_use(self):
        daemon = self.start_daemon(f"--redis=unix:{self.folder}/none.sock")
        self.assertRegex(self.spvopt("status", f"--connect={daemon.address}").stdout.decode(), r"\nredis +DOWN")

    def test_status_needs_a_daemon(self):
        self.assert_usage_error("status", cause="status needs a daemon")
        self.assert_usage_error("status", "-O", cause="status takes no -O")
        self.assertIn(b"cannot reach", self.spvopt("status", "--connect=unix:none.sock", status=3).stderr)

    def test_stop_ends_a_local_daemon_only(self):
        daemon = self.start_network_daemon("tcp")
        remote = self.spvopt("stop", "--connect=" + daemon.address_of("tcp"), env={"SPVOPT_TOKEN": TOKEN}, status=2)
        self.assertIn(b"shutdown", remote.stderr)
        self.spvopt("stop", f"--connect={daemon.address}")
        self.assertEqual(daemon.wait(), 0)
        self.assertIn(b"cannot reach", self.spvopt("stop", f"--connect={daemon.address}", status=3).stderr)

    def test_no_daemon_is_worth_retrying(self):
        self.write_samples({"in/a.spv": 1, "in/b.spv": 2})
        result = self.spvopt("--connect=unix:none.sock", "--json", "in", "-o", "out/", status=3)
        self.assertEqual(result.stderr.count(b"cannot reach the daemon at unix:none.sock"), 1)
        self.assertEqual([json.loads(line)["error"]["code"] for line in result.stdout.splitlines()], [-32021] * 2)

    def test_a_module_over_the_daemons_limit_fails_alone(self):
        self.write_samples({"in/small.spv": 1})
        self.write("in/large.spv", samples.module(source_bytes=10_000))
        daemon = self.start_daemon("--max-message-bytes=5000")
        result = self.spvopt(f"--connect={daemon.address}", "in", "-o", "out/", status=1)
        self.assertRegex(result.stderr.decode(), "in/large.spv: error: .*maxMessageBytes is 5000")
        self.assertEqual(self.tags("out"), {"small.spv": 1})

    def test_requests_are_pipelined_and_a_dead_worker_costs_one(self):
        self.write_samples({"in/a.spv": 1, "in/b.spv": 2, "in/c.spv": 3})
        daemon = self.start_daemon()
        frozen, observer = daemon.freeze_worker(), daemon.connect()
        with ThreadPoolExecutor() as pool:
            run = pool.submit(self.spvopt, f"--connect={daemon.address}", "--retries=0", "in", "-o", "out/", status=3)
            wait_until(lambda: observer.status()["jobs"]["queued"] == 2)
            os.kill(frozen, signal.SIGKILL)
        self.assertRegex(run.result().stderr.decode(), r"in/a.spv: error: .*\[worker-died\]")
        self.assertEqual(self.tags("out"), {"b.spv": 2, "c.spv": 3})


class ScriptedDaemon(CommandTest):
    def run_against(self, answer, status):
        """Answers `initialize`, sends `answer` for the one job, and hangs up. Gives the command's stderr."""
        self.write_samples({"in.spv": 1})
        path = self.folder / "scripted.sock"
        path.unlink(missing_ok=True)
        with socket.socket(socket.AF_UNIX) as listener, ThreadPoolExecutor() as pool:
            listener.bind(str(path))
            listener.listen()
            listener.settimeout(tools.HANG_SECONDS)
            run = pool.submit(self.spvopt, f"--connect=unix:{path}", "--retries=0", "in.spv", "-o", "out.spv",
                              status=status)
            with listener.accept()[0] as connection, connection.makefile("rb") as stream:
                hello = json.loads(read_frame(stream, headers=True))
                connection.sendall(frame({"id": hello["id"], "result": {"protocol": 1, "buildId": "b1"}}, headers=True))
                job = json.loads(read_frame(stream, headers=True))
                self.assertEqual(job["params"]["buildId"], "b1")
                if answer is not None:
                    connection.sendall(frame({"id": job["id"]} | answer if isinstance(answer, dict) else answer, True))
        self.assertEqual((self.folder / "out.spv").exists(), status == 0)
        return run.result().stderr.decode()

    def test_failures(self):
        for answer, status, cause in [
            (None, 3, "lost the connection"),
            (b"<html>", 3, "not JSON"),
            ({"result": {}}, 3, "no module"),
            ({"result": {"module": "*"}}, 3, "not base64"),
            ({"id": 99, "result": {"module": ""}}, 3, "answers no request"),
            ({"error": {"code": -32012, "message": "busy"}}, 3, "busy [daemon-busy]"),
            ({"id": None, "error": {"code": -32013, "message": "wrong token"}}, 2, "wrong token"),
        ]:
            with self.subTest(answer=answer):
                self.assertIn(cause, self.run_against(answer, status))

    def test_the_form_of_diagnostics(self):
        warning = {"severity": "warning", "code": "odd-thing", "message": "odd\n\x1b[31m\x9b"}
        diagnostics = [warning | {"file": "a.frag", "line": 3, "column": 7, "wordOffset": 12},
                       warning | {"file": "a.frag", "line": 3}, warning | {"wordOffset": 0}]
        text = r"warning: odd\x0a\x1b[31m\xc2\x9b"
        self.assertEqual(self.run_against({"result": {"module": "", "diagnostics": diagnostics}}, 0).splitlines(),
                         [f"a.frag:3:7: {text} (at word 12 of in.spv) [odd-thing]",
                          f"a.frag:3: {text} (in in.spv) [odd-thing]",
                          f"in.spv: {text} (at word 0) [odd-thing]"])
