"""The daemon on a named pipe, with the command and the Python client."""

import ctypes
import os
import signal
import unittest.mock
from concurrent.futures import ThreadPoolExecutor

from scratch import SPVOPTD, WindowsTest, has_ended, tag_in
from support import samples, tools
from support.daemon import wait_until

import spvopt
from spvopt import _pipes

KERNEL_OBJECT, ACCESS_LIST = 6, 4


def access_list(handle):
    security, text = ctypes.c_void_p(), ctypes.c_wchar_p()
    system = ctypes.windll.advapi32
    system.GetSecurityInfo(ctypes.c_void_p(handle), KERNEL_OBJECT, ACCESS_LIST, None, None, None, None,
                           ctypes.byref(security))
    system.ConvertSecurityDescriptorToStringSecurityDescriptorW(security, 1, ACCESS_LIST, ctypes.byref(text), None)
    return text.value


def server_of(name):
    pid = ctypes.c_ulong()
    with _pipes.open_pipe(name) as pipe:
        ctypes.windll.kernel32.GetNamedPipeServerProcessId(ctypes.c_void_p(pipe.handle), ctypes.byref(pid))
    return pid.value


class NamedPipe(WindowsTest):
    def setUp(self):
        super().setUp()
        self.daemon = self.start_daemon()
        self.client = self.enterContext(spvopt.Client(self.address))

    def test_the_command_gets_what_it_would_make_itself(self):
        for tag in range(1, 40):
            self.write(f"in/{tag}.spv", tag)
        self.spvopt("-O", "in", "-o", "here/")
        self.spvopt("-O", "in", "-o", "there/", f"--connect={self.address}")
        here, there = ([each.read_bytes() for each in sorted((self.folder / name).iterdir())]
                       for name in ("here", "there"))
        self.assertEqual((len(there), there), (39, here))

    def test_large_batches_from_several_clients(self):
        def optimize(first):
            with spvopt.Client(self.address) as client:
                modules = [samples.module(tag, source_bytes=400_000) for tag in range(first, first + 4)]
                return [samples.tag_of(result.module) for result in client.optimize_many(modules)]

        with ThreadPoolExecutor(3) as pool:
            self.assertEqual(sum(pool.map(optimize, [1, 5, 9]), []), list(range(1, 13)))

    def test_only_its_user_may_open_it_and_no_other_daemon(self):
        with _pipes.open_pipe(self.address.removeprefix("pipe:")) as pipe:
            self.assertRegex(access_list(pipe.handle), rf"^D:P?\(A;;\w+;;;{_pipes.user_sid()}\)$")
        second = tools.run(SPVOPTD, f"--listen={self.address}", check=False)
        self.assertEqual((second.returncode != 0, b"already in use" in second.stderr), (True, True))
        self.assertIn("without a sandbox", self.daemon.log())

    def test_a_worker_is_replaced_and_ends_with_the_daemon(self):
        self.client.optimize(samples.module(1))
        [first] = self.client.status()["workers"]["pids"]
        os.kill(first, signal.SIGTERM)
        wait_until(lambda: first not in self.client.status()["workers"]["pids"])
        self.assertEqual(samples.tag_of(self.client.optimize(samples.module(2)).module), 2)
        [second] = self.client.status()["workers"]["pids"]
        self.daemon.stop()
        wait_until(lambda: has_ended(second))

    def test_a_subscriber_hears_what_is_published(self):
        subscription = self.enterContext(self.client.subscribe("post/*"))
        self.assertIsNone(subscription.poll(0.01))
        self.client.optimize(samples.module(3), name="post/a", publish=True)
        self.assertEqual(samples.tag_of(subscription.poll(tools.HANG_SECONDS).module), 3)


class OtherWays(WindowsTest):
    def test_the_command_and_python_share_the_daemon_that_either_starts(self):
        self.enterContext(unittest.mock.patch.dict(os.environ, self.env))
        self.write("a.spv", 4)
        for starter in ("command", "python"):
            with self.subTest(starter), spvopt.Client("auto", daemon=SPVOPTD) as client:
                if starter == "command":
                    self.spvopt("-O", "--connect=auto", "a.spv", "-o", "out.spv")
                    self.assertEqual(tag_in(self.folder / "out.spv"), 4)
                client.status()
                [log] = self.folder.glob("local/spvoptd/*.log")
                pid = server_of(log.stem)
                try:
                    self.spvopt("status", "--connect=auto")  # which starts none
                    self.assertIn(f"listening on pipe:{log.stem}".encode(), log.read_bytes())
                finally:
                    os.kill(pid, signal.SIGTERM)
                    wait_until(lambda: has_ended(pid))

    def test_a_private_daemon_ends_with_its_client(self):
        with spvopt.Client("", daemon=SPVOPTD) as client:
            self.assertEqual(samples.tag_of(client.optimize(samples.module(5, source_bytes=400_000)).module), 5)
            workers = client.status()["workers"]["pids"]
        wait_until(lambda: workers and all(map(has_ended, workers)))

    def test_a_job_that_passes_the_memory_limit_fails_alone(self):
        self.start_daemon("--max-job-memory-bytes=16MiB")
        with spvopt.Client(self.address) as client:
            self.assertRaises(spvopt.LimitPassed, client.optimize, samples.growing_module(20), pipeline="legalize-hlsl")
            self.assertEqual(samples.tag_of(client.optimize(samples.module(6)).module), 6)

    def test_addresses_that_are_not_pipes(self):
        self.assertIn(b"pipe:NAME", self.spvopt("status", "--connect=unix:a.sock", status=2).stderr)
        self.assertIn(b"no slash", self.spvopt("status", "--connect=pipe:..\\C:\\a", status=2).stderr)
        self.assertIn(b"no such pipe", self.spvopt("status", "--connect=pipe:nobody-listens", status=3).stderr)
        self.assertRaisesRegex(ValueError, "pipe:NAME", spvopt.Client, "pipe:..\\C:\\a")
