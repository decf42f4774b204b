"""JSON-RPC over TCP and TLS: tokens, strangers, certificates, and clients that leave."""

import os
import signal
import socket
import ssl
from pathlib import Path
from urllib.parse import urlsplit

from support import samples
from support.daemon import (TOKEN, Client, ScratchTest, certificate, frame, module_of, notification, optimize_request,
                            request, trusting, wait_until)

JOB = optimize_request(samples.module(), "job")
INITIALIZE = request("initialize", {"token": TOKEN}, "hello")


class Streams(ScratchTest):
    def test_every_stream_gives_the_same_bytes(self):
        daemon = self.start_network_daemon("tcp tls")
        large = optimize_request(samples.module(source_bytes=2_000_000))
        expected = module_of(daemon.connect().ask(large))
        for scheme in ["tcp", "tls"]:
            for headers in [False, True]:
                client = daemon.connect_as_stranger(scheme, headers)
                client.send(INITIALIZE, large)
                self.assertEqual(client.receive()["id"], "hello")
                self.assertEqual(module_of(client.receive()), expected)

    def test_ipv6_and_host_names(self):
        try:
            socket.create_server(("::1", 0), family=socket.AF_INET6).close()
        except OSError:
            self.skipTest("this machine has no IPv6 loopback")
        daemon = self.start_network_daemon("", "--listen=tcp://[::1]:0", "--listen=tcp://localhost:0")
        self.assertRegex(" ".join(daemon.addresses()[1:]), r"^tcp://\[::1\]:[1-9]\d* tcp://localhost:[1-9]\d*$")
        for address in daemon.addresses()[1:]:
            client = Client(address, headers=False)
            self.addCleanup(client.close)
            self.assertIn("result", client.ask(INITIALIZE))

    def test_shutdown_is_for_local_clients(self):
        daemon = self.start_network_daemon("tcp tls http")
        for client in [daemon.connect_with_token("tcp"), daemon.connect_with_token("tls"), daemon.connect_http()]:
            self.assertIn("error", client.ask(request("shutdown")))
        self.assertFalse(daemon.connect().status()["draining"])

    def test_replies_come_after_a_half_close(self):
        daemon = self.start_network_daemon("tcp")
        observer = daemon.connect()
        for tag, headers in enumerate([False, True], 1):
            frozen = daemon.freeze_worker()
            client = daemon.connect_with_token("tcp", headers)
            client.send(optimize_request(samples.module(tag)))
            client.socket.shutdown(socket.SHUT_WR)
            client.socket.recv(1, socket.MSG_PEEK)  # the daemon has asked whether the client is still there
            self.assertEqual(observer.status()["jobs"]["running"], 1)
            os.kill(frozen, signal.SIGCONT)
            self.assertEqual(samples.tag_of(module_of(client.receive())), tag)
            self.assertEqual(client.receive_text(), b"")

    def test_a_client_that_leaves_is_noticed_while_its_job_waits(self):
        daemon = self.start_network_daemon("tcp tls http")
        frozen = daemon.freeze_worker()
        observer = daemon.connect()
        observer.send(JOB)
        self.assertEqual(observer.status()["jobs"]["running"], 1)
        post = daemon.connect_http()
        post.request("POST", "/rpc", frame(optimize_request(samples.module(2))), {"Authorization": f"Bearer {TOKEN}"})
        leavers = [daemon.connect(), daemon.connect_with_token("tcp"), daemon.connect_with_token("tls", headers=True)]
        for tag, leaver in enumerate(leavers, 3):
            leaver.send(optimize_request(samples.module(tag)))
        wait_until(lambda: observer.status()["jobs"]["queued"] == 4)
        for leaver in [post, *leavers]:
            leaver.close()
        wait_until(lambda: observer.status()["connections"] == 1)
        os.kill(frozen, signal.SIGCONT)
        self.assertIn("result", observer.receive())


class Tokens(ScratchTest):
    def assert_turned_away(self, client, mentions, id=None):
        reply = client.receive()
        self.assert_error(reply, -32013, mentions)
        self.assertEqual(reply["id"], id)
        self.assertEqual(client.receive_text(), b"")

    def test_a_wrong_token_ends_the_connection(self):
        daemon = self.start_network_daemon("tcp tls")
        for scheme in ["tcp", "tls"]:
            for token in [TOKEN[:-1], TOKEN + "x", TOKEN.upper(), TOKEN + "\0", "", None, True, [TOKEN]]:
                with self.subTest(scheme=scheme, token=token):
                    client = daemon.connect_as_stranger(scheme)
                    client.send(request("initialize", {"token": token}, 7), INITIALIZE, JOB)
                    self.assert_turned_away(client, "wrong", 7)
        self.assertEqual(daemon.connect().status()["requests"], 1)
        self.assertIn("the token is wrong", daemon.log())
        self.assertNotIn(TOKEN[:-1], daemon.log().lower())

    def test_nothing_is_served_before_initialize(self):
        daemon = self.start_network_daemon("tcp")
        client = daemon.connect_as_stranger("tcp", headers=True)
        client.send(notification(request("shutdown")))
        for message in [JOB, request("status", {"token": TOKEN}), request("no such method")]:
            self.assert_error(client.ask(message), -32013, "initialize")
        self.assertIn("result", client.ask(INITIALIZE))
        self.assertEqual(client.status()["requests"], 2)

    def test_what_is_not_a_request_ends_the_connection(self):
        daemon = self.start_network_daemon("tcp")
        for opening in [b"\x00\xff\x16\x03\n", b"POST / HTTP/1.1\r\n\r\n" + frame(INITIALIZE), frame([INITIALIZE]),
                        b"[" * 1000 + b"\n", b"x" * 9000, b"\n" * 9000, frame(request("initialize", id=None))]:
            with self.subTest(opening=opening[:20]):
                client = daemon.connect_as_stranger("tcp")
                client.socket.sendall(opening)
                self.assert_turned_away(client, "missing")

    def test_a_stranger_cannot_announce_a_large_message_or_send_many_small_ones(self):
        daemon = self.start_network_daemon("tcp")
        client = daemon.connect_as_stranger("tcp", headers=True)
        client.socket.sendall(b"Content-Length: 100000\r\n\r\n")
        self.assert_turned_away(client, "missing")
        client = daemon.connect_as_stranger("tcp")
        client.send(*[notification(request("status"))] * 300)
        self.assert_turned_away(client, "missing")

    def test_a_stranger_has_only_seconds(self):
        daemon = self.start_network_daemon("tcp tls http", "--token-seconds=2")
        member = daemon.connect_with_token("tcp")
        strangers = [daemon.connect_as_stranger(scheme) for scheme in ["tcp", "tcp", "tls", "http", "http"]]
        strangers.append(Client(daemon.address_of("tls").replace("tls:", "tcp:"), headers=False))  # no handshake
        self.addCleanup(strangers[-1].close)
        strangers[0].socket.sendall(frame(INITIALIZE)[:-5])
        strangers[3].socket.sendall(b"POST /rpc HTTP/1.1\r\nAuthor")
        self.assertEqual([stranger.receive_text() for stranger in strangers], [b""] * len(strangers))
        self.assertIn("result", member.ask(JOB))

    def test_sighup_reads_the_tokens_and_the_certificate_again(self):
        daemon = self.start_network_daemon("tls")
        member = daemon.connect_with_token("tls")
        renewed = certificate("IP:127.0.0.1")
        (self.folder / "token").write_text("the-token-of-next-year\n")
        (self.folder / "cert.pem").write_bytes(renewed[0])
        daemon.process.send_signal(signal.SIGHUP)
        wait_until(lambda: "does not belong to the certificate" in daemon.log())
        daemon.connect_with_token("tls")

        (self.folder / "key.pem").write_bytes(renewed[1])
        daemon.process.send_signal(signal.SIGHUP)
        wait_until(lambda: "reloaded" in daemon.log())
        old, new = (daemon.connect_as_stranger("tls", context=trusting(renewed[0])) for _ in range(2))
        self.assert_error(old.ask(INITIALIZE), -32013)
        self.assertIn("result", new.ask(request("initialize", {"token": "the-token-of-next-year"})))
        self.assertIn("result", member.ask(JOB))

    def test_workers_get_no_secret_and_no_socket_of_the_daemon(self):
        daemon = self.start_network_daemon("tcp https", env={"SPVOPT_TOKEN": TOKEN})
        client = daemon.connect_with_token("tcp")
        first = client.status()["workers"]["pids"][0]
        os.kill(first, signal.SIGKILL)
        wait_until(lambda: client.status()["workers"]["died"] == 1)
        self.assertIn("result", client.ask(JOB))
        worker = Path(f"/proc/{client.status()['workers']['pids'][0]}")

        def sockets(process):
            return [link for link in map(os.readlink, (process / "fd").iterdir()) if link.startswith("socket:")]

        self.assertEqual(len(sockets(worker)), 2)
        self.assertFalse(set(sockets(worker)) & set(sockets(Path(f"/proc/{daemon.process.pid}"))))
        self.assertNotIn(TOKEN.encode(), (worker / "environ").read_bytes())
        self.assertNotIn(str(self.folder).encode(), (worker / "cmdline").read_bytes())


class Tls(ScratchTest):
    def test_versions(self):
        daemon = self.start_network_daemon("tls")
        for version, name in [(ssl.TLSVersion.TLSv1_2, "TLSv1.2"), (ssl.TLSVersion.TLSv1_3, "TLSv1.3")]:
            context = trusting(certificate()[0])
            context.maximum_version = version
            client = daemon.connect_as_stranger("tls", context=context)
            self.assertIn("result", client.ask(INITIALIZE))
            self.assertEqual(client.socket.version(), name)

    def test_a_failed_handshake_is_logged_and_harms_nobody(self):
        daemon = self.start_network_daemon("tls")
        member = daemon.connect_with_token("tls")
        with self.assertRaises(ssl.SSLCertVerificationError):
            daemon.connect_as_stranger("tls", context=trusting(certificate("IP:127.0.0.1")[0]))
        with socket.create_connection(("127.0.0.1", urlsplit(daemon.address_of("tls")).port)) as plain:
            plain.sendall(frame(INITIALIZE))
            wait_until(lambda: daemon.log().count("TLS failed") == 2)
        self.assertIn("result", member.ask(JOB))

    def test_a_damaged_record_ends_the_connection(self):
        daemon = self.start_network_daemon("tls")
        client = daemon.connect_with_token("tls")
        os.write(client.socket.fileno(), b"\x17\x03\x03\x00\x20" + bytes(32))
        self.assertRaisesRegex(ssl.SSLError, "(?i)bad.record.mac", client.receive_text)
        self.assertIn("result", daemon.connect_with_token("tls").ask(JOB))

    def test_a_drain_ends_with_a_closing_notice(self):
        daemon = self.start_network_daemon("tls")
        client = daemon.connect_with_token("tls")
        client.socket.suppress_ragged_eofs = False
        client.socket.context.options &= ~ssl.OP_IGNORE_UNEXPECTED_EOF
        daemon.process.terminate()
        self.assertEqual(client.receive_text(), b"")
        client.close()
        self.assertEqual(daemon.wait(), 0)
