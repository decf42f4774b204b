"""The Python client on each kind of address, and as a publisher and subscriber."""

import contextlib
import os
import signal

from builds.python_client import ClientTest, spvopt
from support import samples, tools
from support.daemon import TOKEN, wait_until

SCHEMES = ["tcp", "tls", "http", "https"]


class Addresses(ClientTest):
    def client_of(self, daemon, scheme, **settings):
        trust = {"tls_ca": self.folder / "cert.pem"} if scheme in ("tls", "https") else {}
        return self.client(daemon.address_of(scheme), **trust, **settings)

    def test_every_kind_carries_a_batch_larger_than_a_sockets_buffers(self):
        daemon = self.start_network_daemon(" ".join(SCHEMES))
        token_file = self.write("typed token", f"\ufeff\r\n {TOKEN} \r\n".encode())
        modules = [samples.module(tag, 3 << 20 if tag in (1, 2) else 0) for tag in range(1, 41)]
        wanted = [each.module for each in self.client(daemon.address).optimize_many(modules)]
        self.assertEqual(list(map(samples.tag_of, wanted)), list(range(1, 41)))
        for scheme in SCHEMES:
            with self.subTest(scheme):
                client = self.client_of(daemon, scheme, token_file=token_file)
                self.assertTrue([each.module for each in client.optimize_many(modules)] == wanted)
                self.assertRaises(spvopt.Rejected, client.optimize, samples.NOT_A_MODULE)

    def test_a_token_and_a_trusted_certificate_are_needed(self):
        daemon = self.start_network_daemon(" ".join(SCHEMES))
        for scheme in SCHEMES:
            for token in (None, "not-the-token"):
                with self.subTest(scheme, token=token):
                    self.assertRaises(spvopt.Unauthorized, self.client_of(daemon, scheme, token=token).status)
        os.environ.update(SPVOPT_SERVER=daemon.address_of("tcp"), SPVOPT_TOKEN=TOKEN)
        self.assertEqual(self.client().status()["pid"], daemon.process.pid)
        for scheme in ("tls", "https"):
            self.assertRaisesRegex(spvopt.Unreachable, "tls_ca", self.client(daemon.address_of(scheme)).status)
        self.assertRaisesRegex(spvopt.Unreachable, "scheme",
                               self.client(daemon.address_of("http").replace("http", "tcp")).status)
        self.assertRaisesRegex(ValueError, "not encrypted", self.client, tls_ca=self.folder / "cert.pem")
        self.assertRaisesRegex(ValueError, "subscribing", self.client_of(daemon, "http").subscribe)

    def test_a_token_is_taken_as_editors_save_it_and_never_shown(self):
        daemon = self.start_network_daemon("tcp")
        os.environ["SPVOPT_TOKEN"] = f"\ufeff\r\n {TOKEN} \r"
        self.assertEqual(self.client_of(daemon, "tcp").status()["pid"], daemon.process.pid)
        for encoding, cause in [("utf-16", "UTF-16"), ("utf-16-be", "UTF-16"), ("latin-1", "ASCII")]:
            with self.subTest(encoding), self.assertRaisesRegex(ValueError, cause) as caught:
                self.client_of(daemon, "tcp", token_file=self.write("typed", "hunter2\xe9".encode(encoding)))
            self.assertNotIn("hunter2", repr(caught.exception).replace("\\x00", ""))
            self.assertIsNone(caught.exception.__context__)

    def test_a_connection_closed_while_idle_costs_no_retry(self):
        first = self.start_daemon()
        client = self.client(first.address, retries=0)
        client.status()
        first.process.terminate()
        first.wait()
        self.assertEqual(self.start_daemon().process.pid, client.status()["pid"])


class Auto(ClientTest):
    def setUp(self):
        super().setUp()
        os.environ.update(XDG_RUNTIME_DIR="", TMPDIR=str(self.folder), SPVOPT_IDLE_SECONDS="60")

    def stop(self, pid, number=signal.SIGTERM):
        os.kill(pid, number)
        wait_until(lambda: not any(self.folder.rglob("*.sock")))

    def test_it_is_the_commands_daemon_and_outlives_the_client(self):
        self.write_samples({"a.spv": 4})
        with self.client("auto") as client:
            pid = client.status()["pid"]
        self.addCleanup(self.stop, pid)
        self.assertEqual(self.spvopt_json("status", "--connect=auto")[0]["pid"], pid)
        with self.client("auto") as client, client.subscribe("**") as changes:
            self.write("jobs", b'{"input": "a.spv", "output": "b.spv", "name": "a", "publish": true}')
            self.spvopt("--connect=auto", "--jobs=jobs")
            self.assertEqual(samples.tag_of(changes.poll(tools.HANG_SECONDS).module), 4)

    def test_an_interrupt_stops_it(self):
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        with self.client("auto") as client:
            self.stop(client.status()["pid"], signal.SIGINT)

    def test_a_relative_temporary_folder(self):
        self.write_samples({"a.spv": 4})
        (self.folder / "tmp").mkdir()
        os.environ["TMPDIR"] = "tmp"
        self.enterContext(contextlib.chdir(self.folder))
        for starter in ["command", "python"]:
            if starter == "command":
                self.spvopt("--connect=auto", "a.spv", "-o", "b.spv")
            with self.client("auto") as client:
                pid = client.status()["pid"]
            try:
                self.assertEqual(self.spvopt_json("status", "--connect=auto")[0]["pid"], pid)
            finally:
                self.stop(pid)

    def test_what_keeps_it_from_starting_is_named(self):
        self.assertRaisesRegex(spvopt.Unreachable, "install it", self.client("auto", daemon="no-such-daemon").status)
        os.environ["SPVOPT_IDLE_SECONDS"] = "soon"
        self.assertRaisesRegex(spvopt.Unreachable, "did not start: .*soon", self.client("auto").status)
        (self.folder / f"spvopt-{os.geteuid()}").chmod(0o755)
        self.assertRaisesRegex(spvopt.Unreachable, "only this user", self.client("auto").status)


class Subscriptions(ClientTest):
    def test_changes_arrive_and_a_failed_build_keeps_the_last_module(self):
        daemon = self.start_network_daemon("tls")
        client = self.client(daemon.address_of("tls"), token=TOKEN, tls_ca=self.folder / "cert.pem")
        changes = self.enterContext(client.subscribe("sky/*", channel="ana"))
        self.assertIsNone(changes.poll())
        client.optimize(samples.module(1), name="sky/a", publish=True, channel="other")
        client.optimize(samples.module(1), name="sea/a", publish=True, channel="ana")
        result = client.optimize(samples.module(2), name="sky/a", publish=True, channel="ana")
        change = next(iter(changes))
        self.assertEqual((change.name, change.ok, change.code_changed, change.module),
                         ("sky/a", True, True, result.module))

        fault = spvopt.Diagnostic("error", "compiler", "undeclared", "a.frag", 3, 5)
        client.publish_failure("sky/a", [fault], channel="ana")
        change = changes.poll(tools.HANG_SECONDS)
        self.assertEqual((change.ok, change.code_changed, change.module, change.diagnostics),
                         (False, False, result.module, (fault,)))

    def test_layouts_and_deletions(self):
        client = self.client(self.start_daemon().address)
        self.assertIsNone(client.optimize(samples.module(1)).reflection)
        result = client.optimize(samples.module(1), reflection=True)
        self.assertEqual(result.reflection["entryPoints"][0]["workgroup_size"], [1, 1, 1])
        changes = self.enterContext(client.subscribe())
        for tag, is_new, words in [(2, True, ""), (1, True, "workgroup size changed from (2, 1, 1) to (1, 1, 1)"),
                                   (1, False, "")]:
            client.optimize(samples.module(tag), name="a", publish=True)
            change = changes.poll(tools.HANG_SECONDS)
            self.assertEqual((change.layout_changed, change.reflection_changed, change.layout_changes),
                             (is_new, is_new, words))
        self.assertEqual((change.layout_hash, change.reflection), (result.layout_hash, result.reflection))
        self.assertTrue(client.unpublish("a"))
        change = changes.poll(tools.HANG_SECONDS)
        self.assertEqual((change.deleted, change.module, change.reflection, change.layout_changed),
                         (True, None, None, False))

    def test_it_follows_the_daemon_across_a_restart(self):
        first = self.start_daemon()
        client = self.client(first.address)
        client.optimize(samples.module(1), name="a", publish=True)
        changes = self.enterContext(client.subscribe())
        self.assertTrue(changes.poll(tools.HANG_SECONDS).code_changed)
        first.process.kill()
        first.wait()
        self.assertIsNone(changes.poll(0.02))

        self.start_daemon()
        for tag, is_new in [(1, False), (2, True)]:
            client.optimize(samples.module(tag), name="a", publish=True)
            seen = []
            wait_until(lambda: seen.append(changes.poll()) or seen[-1])
            self.assertEqual((samples.tag_of(seen[-1].module), seen[-1].code_changed), (tag, is_new))
