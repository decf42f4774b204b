"""HTTP: /rpc and /healthz, as stock clients, proxies and broken clients use them."""

import http.client
import json
import os
import signal
import socket

from support import samples
from support.daemon import TOKEN, ScratchTest, module_of, notification, optimize_request, request, wait_until

JOB = optimize_request(samples.module(), "job")
AUTHORIZATION = f"Authorization: Bearer {TOKEN}"


def head(*headers, line="POST /rpc HTTP/1.1"):
    return "\r\n".join([line, "Host: localhost", *headers, "", ""]).encode()


def post(message, *headers):
    body = json.dumps(message).encode()
    return head(AUTHORIZATION, f"Content-Length: {len(body)}", *headers) + body


def read_response(client):
    version, status, _ = client.stream.readline().split(b" ", 2)
    if version != b"HTTP/1.1":
        raise AssertionError(f"not a status line: {version}")
    headers = http.client.parse_headers(client.stream)
    return int(status), headers, client.stream.read(int(headers.get("Content-Length", 0)))


class Requests(ScratchTest):
    def test_posts_on_one_socket(self):
        daemon = self.start_network_daemon("http https")
        large = optimize_request(samples.module(source_bytes=2_000_000))
        expected = module_of(daemon.connect().ask(large))
        for scheme in ["http", "https"]:
            client = daemon.connect_http(scheme)
            self.assertEqual(module_of(client.ask(large)), expected)
            self.assertCountEqual([reply["id"] for reply in client.ask([JOB, request("status")])], ["job", 1])
            for body, code in [(b"", -32700), (b"{", -32700), (b"[]", -32600), (b"\xef\xbb\xbf [] \r\n", -32600)]:
                response, reply = client.fetch("POST", "/rpc", body)
                self.assertEqual((response.status, response.headers["Content-Type"]), (200, "application/json"))
                self.assert_error(json.loads(reply), code)
            for message in [notification(JOB), [notification(request("status"))]]:
                response, reply = client.fetch("POST", "/rpc", json.dumps(message))
                self.assertEqual((response.status, reply), (204, b""))

    def test_a_chunked_body_that_arrives_byte_by_byte(self):
        daemon = self.start_network_daemon("http")
        client, observer = daemon.connect_as_stranger("http"), daemon.connect()
        text = json.dumps(request("status")).encode()
        chunks = b"".join(b"%x;note=1\r\n%s\r\n" % (len(part), part) for part in [text[:11], text[11:]])
        for byte in head(f"authorization:  bearer  {TOKEN} ", "Empty:", "Transfer-Encoding: chunked") + chunks:
            client.socket.sendall(bytes([byte]))
            observer.status()  # a turn of the daemon's loop
        client.socket.sendall(b"0\r\nTrailer: value\r\n\r\n")
        self.assertIn("result", json.loads(read_response(client)[2]))

    def test_pipelined_requests_are_answered_in_order(self):
        client = self.start_network_daemon("http").connect_as_stranger("http")
        client.socket.sendall(post(JOB) + post(request("status", id=2), "Connection: Upgrade", "Upgrade: h2c") +
                              head(line="GET /healthz?from=proxy HTTP/1.1") +
                              post(JOB | {"id": 4}, "Connection: close"))
        bodies = [read_response(client)[2] for _ in range(4)]
        self.assertEqual(bodies.pop(2), b"ok\n")
        self.assertEqual([json.loads(body)["id"] for body in bodies], ["job", 2, 4])
        self.assertEqual(client.receive_text(), b"")

    def test_expect_continue(self):
        daemon = self.start_network_daemon("http", "--max-message-bytes=1000")
        client = daemon.connect_as_stranger("http")
        before, _, body = post(request("status"), "Expect: 100-Continue").partition(b"\r\n\r\n")
        client.socket.sendall(before + b"\r\n\r\n")
        self.assertEqual(read_response(client)[0], 100)
        client.socket.sendall(body)
        self.assertEqual(read_response(client)[0], 200)
        for headers, status in [([AUTHORIZATION, "Content-Length: 1001"], 413), (["Content-Length: 10"], 401)]:
            client = daemon.connect_as_stranger("http")
            client.socket.sendall(head("Expect: 100-continue", *headers))
            self.assertEqual(read_response(client)[0], status)

    def test_a_reply_comes_after_a_half_close(self):
        daemon = self.start_network_daemon("http")
        frozen = daemon.freeze_worker()
        client = daemon.connect_as_stranger("http")
        client.socket.sendall(post(JOB).replace(b"HTTP/1.1", b"HTTP/1.0"))
        client.socket.shutdown(socket.SHUT_WR)
        client.socket.recv(1, socket.MSG_PEEK)  # the daemon has asked whether the client is still there
        os.kill(frozen, signal.SIGCONT)
        status, headers, body = read_response(client)
        self.assertEqual((status, headers["Connection"], json.loads(body)["id"]), (200, "close", "job"))

    def test_paths_and_methods(self):
        client = self.start_network_daemon("http").connect_http()
        for method, path, status, allow in [("GET", "/rpc", 405, "POST"), ("POST", "/metrics", 405, "GET, HEAD"),
                                            ("GET", "/", 404, None), ("OPTIONS", "*", 404, None),
                                            ("GET", "http://host:1/healthz?a=/b", 200, None),
                                            ("GET", "/x?http://host/healthz", 404, None),
                                            ("HEAD", "/healthz", 200, None), ("GET", "/healthz", 200, None)]:
            response, body = client.fetch(method, path)
            self.assertEqual((response.status, response.headers["Allow"], body == b""),
                             (status, allow, method == "HEAD"))


class Refusals(ScratchTest):
    def assert_refused(self, daemon, sent, expected_status):
        client = daemon.connect_as_stranger("http")
        client.socket.sendall(sent)
        status, headers, body = read_response(client)
        self.assertEqual((status, headers["Connection"], client.receive_text()), (expected_status, "close", b""))
        return body

    def test_only_healthz_needs_no_token(self):
        daemon = self.start_network_daemon("http")
        self.assertEqual(daemon.connect_http().fetch("GET", "/healthz", token=None)[0].status, 200)
        for method, path in [("POST", "/rpc"), ("GET", "/metrics"), ("GET", "/elsewhere"), ("OPTIONS", "/rpc")]:
            for token, cause in [(None, "missing"), (TOKEN[:-1], "wrong")]:
                response, body = daemon.connect_http().fetch(method, path, token=token)
                self.assertEqual(response.status, 401)
                self.assertIn("Bearer", response.headers["WWW-Authenticate"])
                self.assert_error(json.loads(body), -32013, cause)
        self.assertNotIn(TOKEN[:-1], daemon.log())

    def test_the_token_counts_only_in_its_own_requests_header(self):
        daemon = self.start_network_daemon("http")
        client = daemon.connect_http()
        self.assertIn("result", client.ask(request("status")))
        self.assertEqual(client.fetch("POST", "/rpc", json.dumps(JOB), token=None)[0].status, 401)
        inner = post(JOB)
        for sent in [head(f"Content-Length: {len(inner)}") + inner,
                     head("Transfer-Encoding: chunked") + f"0\r\n{AUTHORIZATION}\r\n\r\n".encode(),
                     head(f"Authorization: Basic {TOKEN}", "Content-Length: 1"),
                     head("Authorization: Bearer guess", AUTHORIZATION, "Content-Length: 1")]:
            self.assert_refused(daemon, sent, 401)
        self.assertEqual(daemon.connect().status()["requests"], 2)

    def test_a_refusal_reaches_a_client_that_is_still_sending(self):
        daemon = self.start_network_daemon("http", "--max-message-bytes=1000")
        self.assertEqual(daemon.connect_http().fetch("POST", "/rpc", bytes(500_000), token="wrong")[0].status, 401)
        for body in [bytes(8_000_000), iter([bytes(600)] * 1000)]:
            response, reply = daemon.connect_http().fetch("POST", "/rpc", body)
            self.assertEqual((response.status, json.loads(reply)["error"]["data"]),
                             (413, {"limit": "maxMessageBytes", "value": 1000}))

    def test_broken_requests(self):
        daemon = self.start_network_daemon("http")
        for sent, status in [
            (b"\x16\x03\x01\x02\x00\x01", 400),
            (json.dumps(JOB).encode() + b"\n", 400),
            (head(AUTHORIZATION, "Content-Length: -1"), 400),
            (head(AUTHORIZATION, "Content-Length: 1", "Content-Length: 2"), 400),
            (head(AUTHORIZATION, "Content-Length: 5", "Transfer-Encoding: chunked"), 400),
            (head(AUTHORIZATION, "Transfer-Encoding: gzip"), 400),
            (head(AUTHORIZATION, "Content-Length : 0"), 400),
            (head(AUTHORIZATION, "Empty:\rxContent-Length: 0"), 400),
            (head(AUTHORIZATION, "Note: a\rxContent-Length: 0"), 400),
            (head(AUTHORIZATION, "Note: a\nContent-Length: 0"), 400),
            (head(AUTHORIZATION, "Content-Length: 0")[:-1] + b"x", 400),
            (head(AUTHORIZATION, "Transfer-Encoding: chunked") + b"1\r\n{xx0\r\n\r\n", 400),
            (head(AUTHORIZATION, "Transfer-Encoding: chunked") + b"xyz\r\n", 400),
            (head(AUTHORIZATION, "Content-Length: 5", "Content-Encoding: gzip"), 415),
            (head("Cookie: " + "x" * 9000), 431),
        ]:
            with self.subTest(sent=sent[:100]):
                self.assert_refused(daemon, sent, status)
        self.assertIn("result", daemon.connect_http().ask(JOB))

    def test_health_checks_do_not_keep_a_stranger_in(self):
        client = self.start_network_daemon("http").connect_as_stranger("http")
        client.socket.sendall(head(line="GET /healthz HTTP/1.1") * 1000)
        self.assertIn(client.stream.read().count(b"200 OK"), range(2, 200))


class Draining(ScratchTest):
    def test_healthz_tells_of_a_drain_and_the_post_in_hand_is_answered(self):
        daemon = self.start_network_daemon("http")
        frozen = daemon.freeze_worker()
        waiting, idle, observer = daemon.connect_as_stranger("http"), daemon.connect_http(), daemon.connect()
        idle.ask(request("status"))
        waiting.socket.sendall(post(JOB))
        wait_until(lambda: observer.status()["jobs"]["running"] == 1)
        daemon.process.terminate()
        self.assertEqual(observer.receive_text(), b"")

        self.assertEqual(daemon.connect_http().fetch("GET", "/healthz", token=None)[0].status, 503)
        self.assertIn(b"\nspvopt_draining 1\n", daemon.connect_http().fetch("GET", "/metrics")[1])
        response, body = idle.fetch("POST", "/rpc", json.dumps(JOB | {"id": "late"}))
        self.assertEqual((response.status, response.headers["Retry-After"], json.loads(body)["id"]), (503, "1", "late"))
        self.assert_error(json.loads(body), -32012, "stopping")

        silent = daemon.connect_as_stranger("http")
        os.kill(frozen, signal.SIGCONT)
        status, headers, body = read_response(waiting)
        self.assertEqual((status, headers["Connection"]), (200, "close"))
        self.assertEqual(samples.tag_of(module_of(json.loads(body))), 1)
        waiting.close()
        self.assertEqual((daemon.wait(), silent.receive_text()), (0, b""))
