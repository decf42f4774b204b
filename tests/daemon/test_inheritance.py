"""What the long-running programs inherit stays as it was: ignored signals, and the mode of stdin and stdout."""

import json
import os
import re
import signal
import socket
import subprocess
from pathlib import Path

from support import tools
from support.daemon import ScratchTest, frame, notification, read_frame, request, wait_until
from support.live import environment

STOP_SIGNALS = {signal.SIGHUP, signal.SIGINT, signal.SIGTERM}


def signals_in(pid, field):
    mask = int(re.search(rf"{field}:\s*(\w+)", Path(f"/proc/{pid}/status").read_text())[1], 16)
    return {number for number in STOP_SIGNALS if mask >> (number - 1) & 1}


def ignoring(*numbers):
    return ["env", "--default-signal", *(f"--ignore-signal={int(number)}" for number in numbers)]


class InheritanceTest(ScratchTest):
    def stdio_servers(self):
        return [[tools.built("spvoptd"), "--stdio", "--workers=1"], [tools.built("spvopt"), "lsp"]]

    def start(self, command, **streams):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL} | streams
        process = self.enterContext(subprocess.Popen(command, bufsize=0, env=environment(TMPDIR=str(self.folder)),
                                                     **streams))
        self.addCleanup(process.kill)
        return process

    def greet(self, requests, replies):
        requests.write(frame(request("initialize", {}), headers=True))
        self.assertIn("result", json.loads(read_frame(replies, headers=True)))


class IgnoredSignals(InheritanceTest):
    def assert_outlasts(self, process, ignored):
        self.assertEqual(signals_in(process.pid, "SigIgn"), {ignored})
        process.send_signal(ignored)
        process.send_signal(min(STOP_SIGNALS - {ignored}))
        self.assertEqual(process.wait(tools.HANG_SECONDS), 0)

    def test_they_stop_no_server_on_stdio(self):
        for command in self.stdio_servers():
            for number in STOP_SIGNALS:
                process = self.start([*ignoring(number), *command])
                self.greet(process.stdin, process.stdout)
                self.assert_outlasts(process, number)

    def test_they_stop_no_watcher(self):
        for number in STOP_SIGNALS:
            process = self.start([*ignoring(number), tools.built("spvopt"), "watch", self.folder],
                                 stderr=subprocess.PIPE)
            self.assertIn(b"watching", process.stderr.readline())
            self.assert_outlasts(process, number)

    def test_a_daemon_under_nohup_still_reloads(self):
        daemon = self.start_daemon(launcher=ignoring(signal.SIGHUP, signal.SIGINT))
        self.assertEqual(signals_in(daemon.process.pid, "SigIgn"), {signal.SIGINT})
        daemon.process.send_signal(signal.SIGHUP)
        wait_until(lambda: "reloaded" in daemon.log())


class StandardStreams(InheritanceTest):
    def pipe(self):
        return [self.enterContext(open(end, mode, 0)) for end, mode in zip(os.pipe(), ["rb", "wb"])]

    def socket_pair(self):
        ends = map(self.enterContext, socket.socketpair())
        return [self.enterContext(end.makefile(mode, 0)) for end, mode in zip(ends, ["rb", "wb"])]

    def test_they_are_never_made_non_blocking(self):
        goodbye = frame(request("shutdown"), headers=True) + frame(notification(request("exit")), headers=True)
        for command in self.stdio_servers():
            for connect in [self.pipe, self.socket_pair]:
                for is_killed in [False, True]:
                    (stdin, requests), (replies, stdout) = connect(), connect()
                    process = self.start(command, stdin=stdin, stdout=stdout)
                    self.greet(requests, replies)
                    if is_killed:
                        process.kill()
                    else:
                        requests.write(goodbye)
                    self.assertEqual(process.wait(tools.HANG_SECONDS), -signal.SIGKILL if is_killed else 0)
                    self.assertEqual([os.get_blocking(end.fileno()) for end in (stdin, stdout)], [True, True])

    def test_a_reader_that_stalls_does_not_outlast_the_drain(self):
        process = self.start([*self.stdio_servers()[0], "--drain-seconds=1"])
        process.stdin.write(frame([request("rpc.discover", id=number) for number in range(20)]))
        self.assertEqual(process.stdout.read(1), b"[")
        process.terminate()
        self.assertEqual(process.wait(tools.HANG_SECONDS), 0)
