"""Starting and stopping: sockets, stdio, and draining."""

import io
import json
import os
import signal
import stat
import subprocess

from support import samples, tools
from support.daemon import ScratchTest, frame, module_of, optimize_request, read_frame, request, wait_until

JOB = optimize_request(samples.module(), "job")


class Starting(ScratchTest):
    def assert_refuses_to_start(self, *flags, cause, env=None):
        result = tools.run(tools.built("spvoptd"), *flags, check=False, env=env)
        self.assertEqual(result.returncode, 2)
        self.assertIn(cause, result.stderr.decode())
        self.assertNotIn(b"listening on", result.stderr)

    def test_the_socket_is_private_whatever_the_umask(self):
        self.addCleanup(os.umask, os.umask(0))
        self.assertEqual(stat.S_IMODE(self.start_daemon().path.stat().st_mode), 0o600)

    def test_the_default_socket_is_in_the_runtime_folder(self):
        daemon = self.start_daemon(listen=False, env={"XDG_RUNTIME_DIR": str(self.folder)})
        self.assertEqual(daemon.path, self.folder / "spvopt.sock")

    def test_without_a_runtime_folder_a_private_one_is_made(self):
        env = {"XDG_RUNTIME_DIR": "", "TMPDIR": str(self.folder)}
        private = self.start_daemon(listen=False, env=env).path.parent
        self.assertEqual((private.parent, stat.S_IMODE(private.stat().st_mode)), (self.folder, 0o700))
        private.chmod(0o777)
        self.assert_refuses_to_start(cause="only this user", env=env)

    def test_several_listeners(self):
        daemon = self.start_daemon("--listen", f"unix:{self.folder}/second.sock")
        daemon.path = self.folder / "second.sock"
        self.assertIn("result", daemon.connect().ask(JOB))
        self.assertIn(f"listening on unix:{daemon.path}\n", daemon.log())

    def test_a_stale_socket_is_reclaimed(self):
        killed = self.start_daemon()
        killed.process.kill()
        killed.wait()
        self.assertTrue(killed.path.is_socket())
        self.assertIn("result", self.start_daemon().connect().ask(JOB))

    def test_a_live_socket_is_left_alone(self):
        daemon = self.start_daemon()
        self.assert_refuses_to_start(f"--listen={daemon.address}", cause="already in use")
        self.assertIn("result", daemon.connect().ask(JOB))

    def test_another_kind_of_file_is_left_alone(self):
        notes = self.folder / "notes"
        notes.write_text("precious")
        self.assert_refuses_to_start(f"--listen=unix:{self.folder}/first.sock", f"--listen=unix:{notes}",
                                     cause="not a socket")
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["precious"])

    def test_bad_flags(self):
        for flag, cause in [
            (f"--listen=unix:{self.folder}/{'x' * 120}", "too long"),
            (f"--listen=unix:{self.folder}/missing/daemon.sock", "folder does not exist"),
            (f"--listen={self.folder}/daemon.sock", "unix:PATH"),
            ("--listen", "needs a value"),
            ("--workers=0", "--workers"),
            ("--wokers=2", "'--wokers'; did you mean --workers?"),
        ]:
            with self.subTest(flag=flag):
                self.assert_refuses_to_start(flag, cause=cause)
        self.assertEqual(list(self.folder.iterdir()), [])


class Stopping(ScratchTest):
    def start_with_a_job_in_progress(self, *flags):
        self.daemon = self.start_daemon(*flags, launcher=["env", "--default-signal=INT"])
        self.frozen = self.daemon.freeze_worker()
        self.client = self.daemon.connect()
        self.client.send(JOB)
        self.assertEqual(self.client.status()["jobs"]["running"], 1)

    def assert_drains(self, idle):
        self.assertEqual(idle.receive_text(), b"")
        self.assertFalse(self.daemon.path.exists())
        refusal = self.client.ask(JOB | {"id": "late"})
        self.assert_error(refusal, -32012, "stopping")
        self.assertGreater(refusal["error"]["data"]["retryAfterMs"], 0)

        os.kill(self.frozen, signal.SIGCONT)
        self.assertEqual(samples.tag_of(module_of(self.client.receive())), 1)
        self.assertEqual(self.client.receive_text(), b"")
        self.assertEqual(self.daemon.wait(), 0)

    def assert_gave_up(self):
        self.assertEqual(self.daemon.wait(), 0)
        self.assertEqual(self.client.receive_text(), b"")
        self.assertRaises(ProcessLookupError, os.kill, self.frozen, 0)

    def test_shutdown_drains(self):
        self.start_with_a_job_in_progress()
        other = self.daemon.connect()
        self.assertEqual(other.ask(request("shutdown")), {"jsonrpc": "2.0", "id": 1, "result": None})
        self.assert_drains(other)

    def test_sigterm_drains(self):
        self.start_with_a_job_in_progress()
        other = self.daemon.connect()
        other.status()
        self.daemon.process.terminate()
        self.assert_drains(other)

    def test_workers_outlast_a_signal_to_the_whole_group(self):
        client = self.start_daemon().connect()
        client.ask(JOB)
        for number in [signal.SIGTERM, signal.SIGINT, signal.SIGHUP]:
            os.kill(client.status()["workers"]["pids"][0], number)
        self.assertIn("result", client.ask(JOB))
        self.assertEqual(client.status()["workers"]["died"], 0)

    def test_draining_has_a_deadline(self):
        self.start_with_a_job_in_progress("--drain-seconds=1")
        self.daemon.process.terminate()
        self.assert_gave_up()

    def test_a_second_interrupt_stops_at_once(self):
        self.start_with_a_job_in_progress("--drain-seconds=86400")
        self.daemon.process.send_signal(signal.SIGINT)
        wait_until(lambda: "stopping" in self.daemon.log())
        self.daemon.process.send_signal(signal.SIGINT)
        self.assert_gave_up()

    def test_a_draining_daemon_leaves_its_successors_socket(self):
        self.start_with_a_job_in_progress()
        self.client.ask(request("shutdown"))
        successor = self.start_daemon()
        os.kill(self.frozen, signal.SIGCONT)
        self.assertEqual(self.daemon.wait(), 0)
        self.assertIn("result", successor.connect().ask(JOB))

    def test_it_removes_only_the_socket_that_it_made(self):
        first = self.start_daemon()
        first.path.unlink()
        second = self.start_daemon()
        first.process.terminate()
        self.assertEqual(first.wait(), 0)
        self.assertIn("result", second.connect().ask(JOB))
        second.path.unlink()
        second.path.write_text("precious")
        second.process.terminate()
        self.assertEqual((second.wait(), second.path.read_text()), (0, "precious"))


class Stdio(ScratchTest):
    JOBS = [optimize_request(samples.module(tag, source_bytes=20_000), tag) for tag in range(1, 31)]

    def command(self):
        return [tools.built("spvoptd"), "--stdio", "--workers=2"]

    def assert_all_answered(self, output, headers):
        stream = io.BytesIO(output)
        replies = map(json.loads, iter(lambda: read_frame(stream, headers), b""))
        self.assertEqual(sorted(samples.tag_of(module_of(reply)) for reply in replies), list(range(1, 31)))

    def test_pipes(self):
        for headers in [False, True]:
            requests = b"".join(frame(job, headers) for job in self.JOBS)
            self.assert_all_answered(tools.run(*self.command(), stdin=requests).stdout, headers)

    def test_plain_files_and_a_last_line_without_its_end(self):
        requests, replies = self.folder / "requests", self.folder / "replies"
        requests.write_bytes(b"".join(map(frame, self.JOBS)).rstrip())
        with requests.open("rb") as stdin, replies.open("wb") as stdout:
            subprocess.run(self.command(), stdin=stdin, stdout=stdout, stderr=subprocess.DEVNULL, check=True,
                           timeout=tools.HANG_SECONDS)
        self.assert_all_answered(replies.read_bytes(), headers=False)

    def test_an_empty_stdin(self):
        result = subprocess.run(self.command(), stdin=subprocess.DEVNULL, capture_output=True,
                                timeout=tools.HANG_SECONDS)
        self.assertEqual((result.returncode, result.stdout), (0, b""))

    def test_shutdown_while_stdin_is_open(self):
        with subprocess.Popen(self.command(), stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                              bufsize=0) as process:
            process.stdin.write(frame(request("shutdown")))
            self.assertIn("result", json.loads(process.stdout.readline()))
            self.assertEqual(process.wait(tools.HANG_SECONDS), 0)
