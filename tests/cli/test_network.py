"""spvopt over each kind of address, with real daemons."""

import json
import os
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from command import CommandTest
from support import samples, tools
from support.daemon import TOKEN, certificate, request, wait_until

PATHS = ["in.spv", "-o", "out.spv"]


class Addresses(CommandTest):
    def setUp(self):
        super().setUp()
        self.write_samples({"in.spv": 1})

    def test_each_gives_the_same_bytes_and_the_status(self):
        self.write_samples({f"in/{tag}.spv": tag for tag in range(1, 100)})
        self.write("in/large.spv", samples.module(source_bytes=2 << 20))
        self.write("in/bad.spv", samples.NOT_A_MODULE)
        local = self.spvopt("-O", "in", "-o", "local/", status=1)
        daemon = self.start_network_daemon("tcp tls http https")
        environment = {"SPVOPT_TOKEN": TOKEN, "SPVOPT_TLS_CA": "cert.pem"}
        for scheme in ["tcp", "tls", "http", "https"]:
            with self.subTest(scheme=scheme):
                connect = "--connect=" + daemon.address_of(scheme).replace("127.0.0.1", "localhost")
                remote = self.spvopt(connect, "-j8", "-O", "in", "-o", f"{scheme}/", status=1, env=environment)
                self.assertEqual(remote.stderr, local.stderr)
                self.assertTrue(self.contents(scheme) == self.contents("local"))
                status = json.loads(self.spvopt("status", connect, "--json", env=environment).stdout)
                self.assertEqual(status["pid"], daemon.process.pid)

    def test_a_token_file_is_read_as_editors_save_it_and_beats_the_environment(self):
        daemon = self.start_network_daemon("http")
        self.write("typed", b"\xef\xbb\xbf\r\n  " + TOKEN.encode() + b" \r\n\r\n")
        self.spvopt(f"--connect={daemon.address_of('http')}", "--token-file=typed", *PATHS, env={"SPVOPT_TOKEN": "no"})

    def test_the_environment_may_hold_a_token_file_as_editors_save_it(self):
        daemon = self.start_network_daemon("http")
        self.spvopt(f"--connect={daemon.address_of('http')}", *PATHS, env={"SPVOPT_TOKEN": f"\ufeff\r\n {TOKEN} \r"})

    def test_a_wrong_token_ends_the_run_and_is_not_shown(self):
        daemon = self.start_network_daemon("tcp http")
        for scheme in ["tcp", "http"]:
            for token, arguments in [("", PATHS), ("hunter2", ["--fallback", *PATHS]), ("hunter2", ["status"])]:
                environment = {"SPVOPT_SERVER": daemon.address_of(scheme), "SPVOPT_TOKEN": token}
                said = self.spvopt(*arguments, status=2, env=environment).stderr.decode()
                self.assertRegex(said, r"\Aspvopt: error: [^\n]*token[^\n]*\n\Z")
                self.assertNotIn("hunter2", said)

    def test_a_certificate_needs_a_trusted_authority_and_the_right_host(self):
        self.write("token", TOKEN.encode())
        self.write("stranger.pem", certificate()[0])
        for name, pem in zip(["cert", "key"], certificate("DNS:elsewhere.invalid")):
            self.write(f"{name}.pem", pem)
        daemon = self.start_daemon("--listen=tls://127.0.0.1:0", "--listen=https://127.0.0.1:0",
                                   f"--token-file={self.folder}/token", f"--tls-cert={self.folder}/cert.pem",
                                   f"--tls-key={self.folder}/key.pem")
        for scheme, host, flags, cause in [
            ("tls", "127.0.0.1", [], "self-signed"),
            ("https", "127.0.0.1", ["--tls-ca=stranger.pem"], "self-signed"),
            ("tls", "127.0.0.1", ["--tls-ca=cert.pem"], "IP address mismatch"),
            ("https", "localhost", ["--tls-ca=cert.pem"], "hostname mismatch"),
        ]:
            with self.subTest(cause=cause):
                address = daemon.address_of(scheme).replace("127.0.0.1", host)
                result = self.spvopt(f"--connect={address}", "--token-file=token", *flags, *PATHS, status=2)
                self.assertRegex(result.stderr.decode(), f"is not trusted: {cause}")
        self.assertEqual(daemon.connect().status()["requests"], 1)

    def test_the_wrong_scheme_fails_plainly(self):
        daemon = self.start_network_daemon("tcp tls http")
        for real, given in [("tcp", "http"), ("http", "tcp"), ("http", "https")]:
            with self.subTest(real=real, given=given):
                address = daemon.address_of(real).replace(real, given, 1)
                result = self.spvopt(f"--connect={address}", "--token-file=token", "--fallback", *PATHS, status=2)
                self.assertRegex(result.stderr.decode(), f"the daemon at {address} .*check the address's scheme")
        # TLS hangs up on plain text without a word, which a daemon that is restarting does too.
        address = daemon.address_of("tls").replace("tls", "tcp", 1)
        result = self.spvopt(f"--connect={address}", "--token-file=token", "--retries=0", *PATHS, status=3)
        self.assertIn(f"the daemon at {address}", result.stderr.decode())

    def test_usage_errors(self):
        self.write("empty", b" \n")
        self.write("jobs", b'{"input": "in.spv", "output": "out.spv", "publish": true}')
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            place = f"127.0.0.1:{unused.getsockname()[1]}"
            for flags, cause in [
                (["--token-file=none"], "cannot read the token file none"),
                (["--token-file=empty"], "is empty"),
                ([f"--connect=tls://{place}", "--tls-ca=none"], "authorities in none: no such file"),
                ([f"--connect=tls://{place}", "--tls-ca=empty"], "authorities in empty: no certificate"),
                ([f"--connect=tcp://{place}", "--tls-ca=none"], "not a tls:// or https://"),
                (["--connect=tcp://127.0.0.1:0"], "port 0"),
                (["--timeout=0"], "seconds"), (["--timeout=5s"], "seconds"), (["--timeout=nan"], "seconds"),
                (["--timeout=5"], "--timeout needs a daemon"),
                (["--retries=-1"], "whole number"),
                (["--priority=high"], "interactive or batch"),
            ]:
                with self.subTest(flags=flags):
                    self.assert_usage_error(*flags, *PATHS, cause=cause)
            result = self.spvopt(f"--connect=http://{place}", *PATHS, status=2, env={"SPVOPT_TOKEN": "a\r\nHost: b"})
            self.assertIn(b"line break", result.stderr)
            self.assertIn(b"connection refused", self.spvopt(f"--connect=http://{place}", *PATHS, status=3).stderr)
        self.assert_usage_error("--jobs=jobs", cause='jobs:1: "publish" needs a daemon')
        self.write("jobs", b'{"input": "in.spv", "output": "out.spv", "timeoutMs": 5}')
        self.assert_usage_error("--jobs=jobs", cause='jobs:1: "timeoutMs" needs a daemon')

    def test_a_jobs_file_can_publish(self):
        daemon = self.start_daemon()
        self.write("jobs", json.dumps({"input": "in.spv", "output": "out.spv", "name": "sky", "publish": True,
                                       "channel": "ann", "priority": "batch", "timeoutMs": 300_000}).encode())
        self.spvopt(f"--connect={daemon.address}", "--jobs=jobs")
        subscriber = daemon.connect()
        subscriber.send(request("subscribe", {"pattern": "*", "channel": "ann"}))
        messages = [subscriber.receive(), subscriber.receive()]
        self.assertEqual([message["params"]["name"] for message in messages if "method" in message], ["sky"])

    def test_a_job_that_times_out_is_worth_retrying(self):
        daemon = self.start_daemon()
        daemon.freeze_worker()
        result = self.spvopt(f"--connect={daemon.address}", "--timeout=0.05", *PATHS, status=3)
        self.assertRegex(result.stderr.decode(), "timeoutMs is 50|--timeout has passed")

    def test_a_dead_worker_and_a_restart_cost_nothing(self):
        self.write_samples({f"in/{tag}.spv": tag for tag in range(1, 20)})
        for victim in ["worker", "daemon"]:
            daemon = self.start_daemon()
            frozen, observer = daemon.freeze_worker(), daemon.connect()
            with ThreadPoolExecutor() as pool:
                run = pool.submit(self.spvopt, f"--connect={daemon.address}", "--retries=200", "in", "-o", f"{victim}/")
                wait_until(lambda: observer.status()["jobs"]["queued"] == 18)
                os.kill(frozen if victim == "worker" else daemon.process.pid, signal.SIGKILL)
                if victim == "daemon":
                    daemon.wait()
                    daemon = self.start_daemon()
            self.assertEqual((run.result().stderr, len(self.tags(victim))), (b"", 19))
            daemon.process.terminate()
            self.assertEqual(daemon.wait(), 0)


class Auto(CommandTest):
    def setUp(self):
        super().setUp()
        self.write_samples({"in.spv": 1})
        (self.folder / "run").mkdir(mode=0o700)
        self.environment = {"XDG_RUNTIME_DIR": str(self.folder / "run"), "SPVOPT_SERVER": "auto"}
        self.addCleanup(self.stop_daemon)

    def stop_daemon(self):
        if self.sockets():
            os.kill(self.status()["pid"], signal.SIGTERM)
            wait_until(lambda: not self.sockets())

    def sockets(self):
        return list((self.folder / "run").glob("*.sock"))

    def status(self):
        return json.loads(self.spvopt("status", "--json", env=self.environment).stdout)

    def test_the_daemon_does_not_ignore_what_its_first_client_did(self):
        tools.run("env", "--ignore-signal=INT,TERM", tools.built("spvopt"), "in.spv", "-o", "out.spv", cwd=self.folder,
                  env=os.environ | self.environment)
        os.kill(self.status()["pid"], signal.SIGINT)
        wait_until(lambda: not self.sockets())

    def test_racing_commands_start_one_daemon_and_another_after_a_crash(self):
        self.spvopt("status", status=3, env=self.environment)
        for _ in range(2):
            with ThreadPoolExecutor(12) as pool:
                list(pool.map(lambda n: self.spvopt("in.spv", "-o", f"{n}.spv", env=self.environment), range(12)))
            status = self.status()
            self.assertEqual(status["requests"], 2 * 13)
            [log] = (self.folder / "run").glob("*.log")
            self.assertEqual(log.read_text().count("listening on"), 1)
            os.kill(status["pid"], signal.SIGKILL)
            wait_until(lambda: b"refused" in tools.run(tools.built("spvopt"), "status", env=self.environment,
                                                       check=False).stderr)
        self.sockets()[0].unlink()

    def test_the_daemon_keeps_none_of_the_commands_descriptors(self):
        reader, writer = os.pipe()
        subprocess.run([tools.built("spvopt"), *PATHS], cwd=self.folder, env=os.environ | self.environment, check=True,
                       pass_fds=[writer])
        os.close(writer)
        os.set_blocking(reader, False)
        self.assertEqual(os.read(reader, 1), b"")
        os.close(reader)
        self.assertEqual(Path(f"/proc/{self.status()['pid']}/cwd").readlink(), Path("/"))

    def test_the_daemon_exits_when_idle(self):
        self.spvopt(*PATHS, "--retries=10", env=self.environment | {"SPVOPT_IDLE_SECONDS": "1"})
        wait_until(lambda: not self.sockets())

    def test_a_daemon_that_does_not_start_says_why(self):
        result = self.spvopt(*PATHS, status=3, env=self.environment | {"SPVOPT_IDLE_SECONDS": "soon"})
        self.assertRegex(result.stderr.decode(), "spvoptd did not start: .*exit-when-idle")
