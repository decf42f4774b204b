"""How many connections the daemon takes, and how long it keeps them."""

import json
import os
import resource
import signal
import socket
from pathlib import Path

from support import samples
from support.daemon import TOKEN, ScratchTest, frame, optimize_request, request, wait_until

JOB = optimize_request(samples.module(), "job")
INITIALIZE = request("initialize", {"token": TOKEN})


def descriptors(daemon):
    return len(list(Path(f"/proc/{daemon.process.pid}/fd").iterdir()))


def with_descriptor_limit(option, count):
    return ["sh", "-c", f'ulimit {option} {count} && exec "$@"', "sh"]


class Counts(ScratchTest):
    def assert_full(self, reply, value):
        self.assert_error(reply, -32012, "too many connections")
        self.assertEqual(reply["error"]["data"], {"limit": "maxConnections", "value": value, "retryAfterMs": 1000})

    def test_a_thousand_connections_come_and_go(self):
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        if limits[1] < 2000:
            self.skipTest("needs 2,000 descriptors")
        self.addCleanup(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        resource.setrlimit(resource.RLIMIT_NOFILE, (limits[1], limits[1]))
        (self.folder / "token").write_text(TOKEN)
        daemon = self.start_daemon("--listen=tcp://127.0.0.1:0", "--listen=http://127.0.0.1:0",
                                   f"--token-file={self.folder}/token", launcher=with_descriptor_limit("-Sn", 256))
        observer = daemon.connect()
        observer.status()
        before = descriptors(daemon)

        clients = []
        for index in range(1000):
            clients.append([daemon.connect, lambda: daemon.connect_with_token("tcp"), daemon.connect_http][index % 3]())
            self.assertEqual(clients[-1].ask(JOB | {"id": index})["id"], index)
        for client in clients[::3] + clients[1::3]:
            client.socket.sendall(frame(JOB)[:100])
        self.assertEqual(observer.status()["connections"], 1001)
        self.assertIn("result", clients[2].ask(JOB))
        for client in clients:
            client.close()
        wait_until(lambda: observer.status()["connections"] == 1)
        self.assertEqual(descriptors(daemon), before)

    def test_a_full_daemon_says_so_in_each_clients_own_terms(self):
        daemon = self.start_network_daemon("tls http", "--max-connections=2")
        staying, leaving = daemon.connect_with_token("tls"), daemon.connect()
        leaving.status()
        for client in [daemon.connect(), daemon.connect(headers=True), daemon.connect_as_stranger("tls")]:
            reply = client.ask(INITIALIZE | {"id": "mine"})
            self.assert_full(reply, 2)
            self.assertEqual((reply["id"], client.receive_text()), ("mine", b""))
        self.assert_full(daemon.connect().ask(optimize_request(samples.module(source_bytes=300_000))), 2)
        response, body = daemon.connect_http().fetch("POST", "/rpc", json.dumps(JOB))
        self.assertEqual(response.status, 503)
        self.assert_full(json.loads(body), 2)
        self.assertEqual(daemon.connect_http().fetch("GET", "/healthz")[0].status, 200)

        leaving.close()
        wait_until(lambda: staying.status()["connections"] == 1)
        self.assertIn("result", daemon.connect().ask(JOB))

    def test_strangers_give_up_their_places(self):
        daemon = self.start_network_daemon("tcp", "--max-connections=3", "--token-seconds=3600")
        first = daemon.connect_with_token("tcp")
        strangers = [daemon.connect_as_stranger("tcp") for _ in range(10)]
        second = daemon.connect_with_token("tcp")
        self.assertEqual([stranger.receive_text() for stranger in strangers[:9]], [b""] * 9)
        self.assertEqual([client.status()["connections"] for client in (first, second)], [3, 3])

    def test_with_few_descriptors_a_worker_can_still_be_replaced(self):
        daemon = self.start_daemon(launcher=with_descriptor_limit("-n", 64))
        first = daemon.connect()
        most = first.ask(INITIALIZE)["result"]["limits"]["maxConnections"]
        self.assertIn(f"taking only {most} connections", daemon.log())
        others = [daemon.connect() for _ in range(100)]
        self.assert_full(others[-1].ask(INITIALIZE), most)
        os.kill(first.status()["workers"]["pids"][0], signal.SIGKILL)
        wait_until(lambda: first.status()["workers"]["died"] == 1)
        self.assertIn("result", first.ask(JOB))

    def test_running_out_of_descriptors_costs_only_the_newcomers(self):
        daemon = self.start_daemon()
        first = daemon.connect()
        first.ask(JOB)
        pid = daemon.process.pid
        limits = resource.prlimit(pid, resource.RLIMIT_NOFILE)
        resource.prlimit(pid, resource.RLIMIT_NOFILE, (descriptors(daemon) + 2, limits[1]))
        newcomers = [daemon.connect() for _ in range(20)]
        self.assertEqual(newcomers[-1].receive_text(), b"")
        self.assertIn("result", first.ask(optimize_request(samples.module(2))))
        resource.prlimit(pid, resource.RLIMIT_NOFILE, limits)
        self.assertIn("result", daemon.connect().ask(JOB))


class Idleness(ScratchTest):
    def test_who_counts_as_idle(self):
        daemon = self.start_network_daemon("tcp http", "--idle-seconds=2")
        frozen = daemon.freeze_worker()
        waiting, subscriber = daemon.connect(), daemon.connect()
        waiting.send(JOB)
        subscriber.ask(request("subscribe", {"pattern": "**"}))

        deaf = daemon.connect()
        deaf.send(request("status", id="x" * (4 << 20)))
        half_frame, half_post = daemon.connect(headers=True), daemon.connect_as_stranger("http")
        half_frame.socket.sendall(frame(JOB, headers=True)[:100])
        half_post.socket.sendall(f"POST /rpc HTTP/1.1\r\nAuthorization: Bearer {TOKEN}\r\n"
                                 "Content-Length: 100\r\n\r\n{".encode())
        for idle in [daemon.connect(), daemon.connect_with_token("tcp"), half_frame, half_post]:
            self.assertEqual(idle.receive_text(), b"")
        wait_until(lambda: subscriber.status()["connections"] == 2)
        self.assertIn("it does not read its replies", daemon.log())
        os.kill(frozen, signal.SIGCONT)
        self.assertIn("result", waiting.receive())

    def test_a_slow_reader_over_tls_is_not_read_from(self):
        daemon = self.start_network_daemon("tls")
        slow, observer = daemon.connect_with_token("tls"), daemon.connect()
        slow.socket.setblocking(False)
        message = memoryview(frame(request("status", id="x" * (1 << 20))))
        sent = refusals = 0
        # Each status is a turn of the daemon's loop, in which it would read on if it were going to.
        while refusals < 500 and sent < 200 << 20:
            try:
                sent += slow.socket.send(message[sent % len(message):])
                refusals = 0
            except OSError:
                refusals += 1
                observer.status()
        self.assertLess(sent, 200 << 20)
        slow.socket.settimeout(observer.socket.gettimeout())
        for _ in range(sent // len(message)):
            self.assertGreater(len(slow.receive_text()), 1 << 20)

    def test_exit_when_idle_waits_for_the_last_client(self):
        daemon = self.start_daemon("--exit-when-idle=2")
        client = daemon.connect()
        wait_until(lambda: client.status()["uptimeMs"] > 2100)
        client.socket.shutdown(socket.SHUT_RDWR)
        self.assertEqual(daemon.wait(), 0)
        self.assertIn("--exit-when-idle", daemon.log())
        self.assertFalse(daemon.path.exists())
