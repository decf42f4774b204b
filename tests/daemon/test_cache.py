"""Results are computed once: in memory, in flight and through Redis, which can cost time but nothing else."""

import hashlib
import os
import signal
import socket
import subprocess
import threading
import time

from support import samples, spvopt, tools
from support.daemon import ScratchTest, module_of, notification, optimize_request, request, wait_until

MODULE = samples.module()
PATIENT = f"--redis-timeout-ms={tools.HANG_SECONDS * 1000}"


def job(tag=1, source_bytes=0, **params):
    return optimize_request(samples.module(tag, source_bytes), tag, **params)


def is_cached(client, message):
    return client.ask(message)["result"]["cached"]


class Memory(ScratchTest):
    def test_a_hit_is_the_same_result(self):
        client = self.start_daemon().connect()
        for message in [job(debugInfo="split"), job(source_bytes=1 << 20)]:
            first, second = (client.ask(message)["result"] for _ in range(2))
            self.assertEqual((first.pop("cached"), second.pop("cached")), (False, True))
            self.assertEqual(first, second)
        self.assertEqual(client.status()["jobs"]["done"], 2)

    def test_the_key_ignores_what_cannot_change_the_result(self):
        client = self.start_daemon().connect()
        client.ask(job(specConstants={"2": 1, "10": True}, warnings={"all": "off", "divergent-barrier": "on"},
                       reflection=True))  # which publishing implies
        same = job(warnings={"divergent-barrier": "on", "all": "off"}, specConstants={"10": True, "2": "1"},
                   name="other", priority="interactive", timeoutMs=1e6, publish=True, pipeline="O", debugInfo="keep",
                   keepNames=False, targetEnv=None)
        same["params"] = dict(reversed(same["params"].items()))
        self.assertTrue(is_cached(client, same))

    def test_large_requests_back_to_back_keep_their_own_options(self):
        for headers in [False, True]:
            client = self.start_daemon(f"--listen=unix:{self.folder}/{headers}.sock", listen=False).connect(headers)
            long_options = {"sourcePrefixMap": ["sample.comp=" + "p" * 5000]}
            client.send(job(1, 1 << 20, **long_options), job(2), job(3, 1 << 20), [job(4, 1 << 20), job(5)])
            replies = [client.receive() for _ in range(4)]
            modules = {reply["id"]: module_of(reply) for message in replies
                       for reply in (message if isinstance(message, list) else [message])}
            self.assertEqual({id: (samples.tag_of(module), b"p" * 5000 in module) for id, module in modules.items()},
                             {tag: (tag, tag == 1) for tag in range(1, 6)})
            self.assertTrue(client.ask([job(1, 1 << 20, **long_options)])[0]["result"]["cached"])

    def test_every_option_is_in_the_key(self):
        client = self.start_daemon().connect()
        values = {"pipeline": ["", "Os"], "debugInfo": ["lines", "strip"], "targetEnv": ["vulkan1.1", "vulkan1.2"],
                  "sourcePrefixMap": [["a=b", "a=c"], ["a=c", "a=b"]], "warnings": [{"all": "off"}, {"all": "on"}],
                  "liveLocations": ["0", "1"], "liveBuiltIns": ["PointSize", "ClipDistance"]}
        by_type = {"boolean": [True], "integer": [100, 101], "object": [{"1": 2}, {"1": 3}, {"2": 2}]}
        methods = client.ask(request("rpc.discover"))["result"]["methods"]
        options = [param for param in methods[0]["params"] if "x-flag" in param]
        self.assertGreater(len(options), len(values))
        self.assertFalse(is_cached(client, job()))
        for option in options:
            for value in values.get(option["name"]) or by_type[option["schema"]["type"]]:
                self.assertFalse(is_cached(client, job(**{option["name"]: value})), (option["name"], value))

    def test_the_least_recently_used_go_first(self):
        client = self.start_daemon("--cache-bytes=100000").connect()
        self.assertEqual([is_cached(client, job(tag, 20_000)) for tag in [1, 2, 3, 1, 4, 1, 2]],
                         [False, False, False, True, False, True, False])
        cache = client.status()["cache"]
        self.assertEqual((cache["entries"], cache["evictions"]), (3, 2))
        self.assertLessEqual(cache["bytes"], 100_000)

    def test_a_rerun_that_does_not_quite_fit_mostly_hits(self):
        client = self.start_daemon("--cache-bytes=1000000").connect()
        hits = [sum(is_cached(client, job(tag, 20_000)) for tag in range(1, 41)) for _ in range(3)]
        entries = client.status()["cache"]["entries"]
        self.assertIn(entries, range(30, 40))
        self.assertGreaterEqual(min(hits[1:]), entries - 2)

    def test_it_can_be_turned_off(self):
        client = self.start_daemon("--cache-bytes=0").connect()
        self.assertEqual([is_cached(client, job()) for _ in range(2)], [False, False])

    def test_a_job_in_flight_is_shared_and_outlives_the_request_that_began_it(self):
        for source_bytes in [0, 1 << 20]:
            daemon = self.start_daemon("--cache-bytes=0", workers=2)
            frozen = daemon.freeze_worker()
            first, *others = (daemon.connect() for _ in range(3))
            first.send(job(1, source_bytes))
            wait_until(lambda: first.status()["jobs"]["running"] == 1)
            for client in others:
                client.send(job(1, source_bytes))
            wait_until(lambda: first.status()["cache"]["joins"] == 2)
            self.assert_error(first.ask(notification(request("$/cancelRequest", {"id": 1}))), -32800)
            os.kill(frozen, signal.SIGCONT)
            replies = [client.receive() for client in others]
            self.assertCountEqual([reply["result"]["cached"] for reply in replies], [False, True])
            self.assertEqual(module_of(replies[0]), module_of(replies[1]))
            status = first.status()
            self.assertEqual((status["jobs"]["done"], status["workers"]["killed"]), (1, 0))
            first.ask(request("shutdown"))
            self.assertEqual(daemon.wait(), 0)


class RedisTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.socket_path = self.folder / "redis.sock"

    def connect(self, *flags, url=None):
        """To a new daemon that has no cache of its own."""
        self.daemon = self.start_daemon(f"--listen=unix:{self.folder}/{self.daemons_started}.sock", "--cache-bytes=0",
                                        f"--redis={url or f'unix:{self.socket_path}'}", *flags, listen=False)
        return self.daemon.connect()

    def assert_computes(self, client):
        reply = client.ask(job())
        self.assertEqual((module_of(reply), reply["result"]["cached"]), (spvopt.optimize(MODULE, "-O"), False))


class RealRedis(RedisTest):
    def start_redis(self, *flags):
        process = subprocess.Popen([tools.tool("redis-server"), "--port", "0", "--unixsocket", self.socket_path,
                                    "--save", "", "--dir", self.folder, *flags], stdout=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        wait_until(lambda: self.redis("PING", check=False))
        return process

    def redis(self, *words, value=None, check=True):
        output = tools.run(tools.tool("redis-cli"), "-s", self.socket_path, *([] if value is None else ["-x"]), *words,
                           stdin=value or b"", check=check).stdout
        return output.removesuffix(b"\n")

    def store(self, client, message):
        before = client.status()["redis"]["stores"]
        result = client.ask(message)["result"]
        wait_until(lambda: client.status()["redis"]["stores"] > before)
        return result

    def test_daemons_share_results_which_expire(self):
        self.start_redis()
        first, second = self.connect(PATIENT, "--redis-expiry-seconds=5000"), self.connect(PATIENT)
        for message in [job(debugInfo="split"), job(source_bytes=1 << 20)]:
            computed = self.store(first, message)
            self.assertEqual(second.ask(message)["result"], computed | {"cached": True})
        self.assertEqual(second.status()["jobs"]["done"], 0)
        self.assertEqual([0 < int(self.redis("TTL", key)) <= 5000 for key in self.redis("KEYS", "*").split()],
                         [True, True])

    def test_a_bad_entry_is_computed_again_and_replaced(self):
        self.start_redis()
        client = self.connect(PATIENT)
        self.store(client, job(2))
        foreign = self.redis("GET", self.redis("KEYS", "*"))
        self.redis("FLUSHALL")
        self.store(client, job())
        key = self.redis("KEYS", "*")
        good = self.redis("GET", key)
        cut = good[72:-9]
        entries = [b"", good[:100], good[:-1], good[:-20] + b"?" + good[-19:], foreign,
                   good[:8] + hashlib.sha256(cut).hexdigest().encode() + cut]
        for count, entry in enumerate(entries, 1):
            self.redis("SET", key, value=entry)
            self.assertFalse(self.store(client, job())["cached"])
            self.assertEqual((client.status()["redis"]["corrupt"], self.redis("GET", key)), (count, good))
        self.redis("DEL", key)
        self.redis("LPUSH", key, "another type")
        self.assertFalse(self.store(client, job())["cached"])
        self.assertTrue(is_cached(client, job()))

    def test_it_may_start_late_die_and_come_back(self):
        client = self.connect(PATIENT)
        for tag in [2, 3]:
            self.assert_computes(client)
            wait_until(lambda: not client.status()["redis"]["up"])
            redis = self.start_redis()
            wait_until(lambda: client.status()["redis"]["up"])
            self.store(client, job(tag))
            self.assertTrue(is_cached(client, job(tag)))
            redis.kill()
            redis.wait()

    def test_a_password_and_a_database_over_tcp(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.start_redis("--bind", "127.0.0.1", "--port", str(port), "--requirepass", "s@cret/word")
        client = self.connect(PATIENT, url=f"redis://:s%40cret%2Fword@127.0.0.1:{port}/3")
        self.store(client, job())
        self.assertEqual(self.redis("-a", "s@cret/word", "-n", "3", "DBSIZE"), b"1")

        self.assert_computes(self.connect(PATIENT, url=f"redis://default:mistaken@127.0.0.1:{port}"))
        self.assertIn("refused the password", self.daemon.log())
        self.assertNotIn("mistaken", self.daemon.log())


class BrokenRedis(RedisTest):
    def serve(self, behave):
        """Listens in place of Redis, and gives each connection to `behave` once it has sent something."""
        listener = self.enterContext(socket.socket(socket.AF_UNIX))
        self.socket_path.unlink(missing_ok=True)
        listener.bind(str(self.socket_path))
        listener.listen()
        self.addCleanup(listener.shutdown, socket.SHUT_RDWR)

        def accept():
            while True:
                try:
                    connection, _ = listener.accept()
                except OSError:
                    return
                with connection:
                    try:
                        while connection.recv(1 << 16):
                            behave(connection)
                    except OSError:
                        pass

        threading.Thread(target=accept, daemon=True).start()

    def test_whatever_it_does_costs_only_time(self):
        def trickle(connection):
            connection.sendall(b"$1000000\r\n")
            while True:
                connection.sendall(b"x")
                time.sleep(0.005)

        for name, behave in {
            "silence": lambda connection: None,
            "a trickle": trickle,
            "another protocol": lambda connection: connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n"),
            "a huge array": lambda connection: connection.sendall(b"*2000000000\r\n"),
            "a small array": lambda connection: connection.sendall(b"*2\r\n$1\r\nx\r\n$-1\r\n"),
            "a number": lambda connection: connection.sendall(b":1\r\n"),
            "hanging up": lambda connection: connection.shutdown(socket.SHUT_RDWR),
        }.items():
            with self.subTest(name):
                self.serve(behave)
                client = self.connect("--redis-timeout-ms=30")
                self.assert_computes(client)
                wait_until(lambda: not client.status()["redis"]["up"])
                client.ask(request("shutdown"))
                self.assertEqual(self.daemon.wait(), 0, self.daemon.log())

    def test_a_request_that_waits_for_it_can_be_cancelled(self):
        may_answer = threading.Event()
        self.serve(lambda connection: may_answer.wait() and connection.shutdown(socket.SHUT_RDWR))
        client = self.connect(PATIENT)
        client.send(job())
        self.assert_error(client.ask(notification(request("$/cancelRequest", {"id": 1}))), -32800)
        may_answer.set()
        wait_until(lambda: client.status()["jobs"] == {"queued": 0, "running": 0, "done": 0, "failed": 0})

    def test_a_bad_url_is_refused_without_being_quoted(self):
        for url, cause in [("http://:secret@127.0.0.1", "redis://"), ("rediss://:secret@127.0.0.1", "TLS"),
                           ("redis://:secret@127.0.0.1:0", "port"), ("redis://:secret@", "host"),
                           ("redis://:secret@127.0.0.1:1/x", "database")]:
            result = tools.run(tools.built("spvoptd"), "--stdio", f"--redis={url}", check=False)
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr.decode())
            self.assertNotIn(b"secret", result.stderr)
