"""The daemon follows JSON-RPC 2.0, in both framings, and serves on after whatever is not JSON-RPC."""

import socket

from support import samples
from support.daemon import ScratchTest, frame, module_of, notification, optimize_request, request

STATUS = request("status")


class Envelopes(ScratchTest):
    def setUp(self):
        super().setUp()
        self.client = self.start_daemon().connect()

    def test_ids_are_echoed_as_written(self):
        for text in [b"0", b"-1", b"null", b"9007199254740993", b"1e999", b"1.50", b'""', b'"a\\u0000b"', b'"\\ud800"',
                     b'"\\\\"', '"é\\"}"'.encode()]:
            with self.subTest(id=text):
                self.client.send(b'{"method":"status", "id" : %s ,"jsonrpc":"2.0"}' % text)
                self.assertIn(b'"id":%s,"result":' % text, self.client.receive_text())

    def test_text_that_is_not_json(self):
        for text in [b"{", b"{} junk", b"nullx", b'{"id":01}', b'{"id":1.}', b'"\xff"', b'"\t"', b'"\\uZZZZ"', b"\0"]:
            with self.subTest(text=text):
                reply = self.client.ask(text)
                self.assert_error(reply, -32700, "at byte")
                self.assertIsNone(reply["id"])

    def test_invalid_requests(self):
        for message, id, cause in [
            (7, None, "object"),
            ({"id": 1, "method": "status"}, 1, "jsonrpc"),
            (STATUS | {"jsonrpc": 2.0}, 1, "jsonrpc"),
            (STATUS | {"id": [1]}, None, "id"),
            (STATUS | {"params": "text"}, 1, "params"),
            ({"jsonrpc": "2.0", "method": 1}, None, "method"),
            ({"jsonrpc": "2.0", "id": 2, "METHOD": "status"}, 2, "method"),
            (b'{"jsonrpc":"2.0","id":3,"method":"status","method":"shutdown"}', 3, "twice"),
        ]:
            with self.subTest(message=message):
                reply = self.client.ask(message)
                self.assert_error(reply, -32600, cause)
                self.assertEqual(reply["id"], id)

    def test_unknown_methods_are_named(self):
        for method in ["optimise", "status\0x", "$/unknown"]:
            self.assert_error(self.client.ask(request(method)), -32601, method[:6])

    def test_a_quotation_cut_inside_a_character_stays_utf8(self):
        self.assert_error(self.client.ask(('{"jsonrpc":"2.0","id":1,"method":"%s"}' % ("é" * 500)).encode()), -32601)

    def test_every_way_to_give_no_parameters(self):
        for params in [None, {}, []]:
            self.assertIn("result", self.client.ask(STATUS | {"params": params}))

    def test_unknown_and_positional_parameters(self):
        self.assert_error(self.client.ask(request("status", {"verbose": True})), -32602, "verbose")
        self.assert_error(self.client.ask(request("shutdown", [1])), -32602, "by name")

    def test_notifications_get_no_reply(self):
        quiet = [STATUS, request("nothing"), request("optimize", {}), optimize_request(samples.module())]
        self.client.send(*map(notification, quiet), [notification(STATUS)], request("status", id="last"))
        self.client.socket.shutdown(socket.SHUT_WR)
        self.assertEqual(self.client.receive()["id"], "last")
        self.assertEqual(self.client.receive_text(), b"")

    def test_a_batch_gets_one_array(self):
        replies = self.client.ask([optimize_request(samples.module(5), "job"), notification(STATUS), 1,
                                   request("nothing", id="unknown"), request("status", id="status")])
        by_id = {reply["id"]: reply for reply in replies}
        self.assertEqual(len(replies), 4)
        self.assertEqual(samples.tag_of(module_of(by_id["job"])), 5)
        self.assert_error(by_id[None], -32600)
        self.assert_error(by_id["unknown"], -32601)
        self.assertIn("result", by_id["status"])

    def test_an_empty_batch_gets_one_error(self):
        self.assert_error(self.client.ask([]), -32600, "empty")

    def test_limits_are_those_that_initialize_reports(self):
        limits = self.client.ask(request("initialize"))["result"]["limits"]
        for name, build in [("maxBatchLength", lambda count: [1] * count),
                            ("maxJsonDepth", lambda count: b"[" * count + b"]" * count)]:
            with self.subTest(limit=name):
                self.assertIsInstance(self.client.ask(build(limits[name])), list)
                reply = self.client.ask(build(limits[name] + 1))
                self.assert_error(reply, -32011, name)
                self.assertEqual(reply["error"]["data"], {"limit": name, "value": limits[name]})


class Framing(ScratchTest):
    def test_each_connection_is_answered_in_its_own_framing(self):
        daemon = self.start_daemon()
        for client in [daemon.connect(headers=True), daemon.connect(headers=False)]:
            for byte in frame(request("status", id="é"), client.headers):
                client.socket.sendall(bytes([byte]))
            self.assertEqual(client.receive()["id"], "é")

    def test_an_oversized_message_is_skipped(self):
        daemon = self.start_daemon("--max-message-bytes=1000")
        for headers in [False, True]:
            with self.subTest(headers=headers):
                client = daemon.connect(headers)
                client.send(request("status", id="x" * 300_000), request("status", id="next"))
                self.assertEqual(client.receive()["error"]["data"], {"limit": "maxMessageBytes", "value": 1000})
                self.assertEqual(client.receive()["id"], "next")

    def test_a_huge_length_is_refused_before_its_body_comes(self):
        client = self.start_daemon().connect(headers=True)
        client.socket.sendall(b"Content-Length: 99999999999999999999999\r\n\r\n")
        self.assert_error(client.receive(), -32011, "maxMessageBytes")

    def test_a_bad_header_ends_the_connection_once_it_is_owed_nothing(self):
        daemon = self.start_daemon()
        client = daemon.connect(headers=True)
        client.socket.sendall(frame(optimize_request(samples.module()), headers=True) + b"Content-Length: -1\r\n\r\n")
        replies = {reply["id"]: reply for reply in [client.receive(), client.receive()]}
        self.assert_error(replies[None], -32700, "Content-Length")
        self.assertIn("result", replies[1])
        self.assertEqual(client.receive_text(), b"")
        self.assertEqual(daemon.connect().status()["connections"], 1)

    def test_a_half_sent_frame_holds_up_nobody(self):
        daemon = self.start_daemon()
        stalled = daemon.connect(headers=True)
        stalled.socket.sendall(frame(STATUS, headers=True)[:-5])
        self.assertIn("result", daemon.connect().ask(optimize_request(samples.module())))
        stalled.socket.shutdown(socket.SHUT_WR)
        self.assert_error(stalled.receive(), -32700, "ends before")
