"""Messages so large that threads parse, join, copy and encrypt them, while the loop serves others."""

import base64
import json

from support import samples
from support.daemon import TOKEN, ScratchTest, frame, module_of, notification, optimize_request, request, wait_until

LARGE = 6 << 20
SLOW_TO_PARSE = {"client": [0] * (2 << 20)}


def large_job(tag, **params):
    return optimize_request(samples.module(tag, source_bytes=LARGE), tag, **params)


def published_tag(message):
    return message["params"]["name"], samples.tag_of(base64.b64decode(message["params"]["module"]))


class LargeMessages(ScratchTest):
    def test_a_connections_messages_keep_their_order(self):
        client = self.start_daemon().connect()
        client.send(request("initialize", SLOW_TO_PARSE, 1), request("status", id=2), b"[" + b"0," * LARGE,
                    request("status", {"what": "x" * LARGE}, 3), request("status", id="x" * LARGE))
        replies = [client.receive() for _ in range(5)]
        self.assertEqual([(reply["id"], reply.get("error", {}).get("code")) for reply in replies],
                         [(1, None), (2, None), (None, -32700), (3, -32602), ("x" * LARGE, None)])

    def test_a_batch_is_answered_whole(self):
        daemon = self.start_network_daemon("http")
        batch = [optimize_request(samples.module(tag, source_bytes=50_000), tag) for tag in range(1, 41)]
        for client in (daemon.connect(), daemon.connect_http()):
            replies = client.ask([*batch, notification(batch[0]), 7])
            self.assertEqual([reply["error"]["code"] for reply in replies if reply["id"] is None], [-32600])
            tags = [(reply["id"], samples.tag_of(module_of(reply))) for reply in replies if reply["id"]]
            self.assertEqual(sorted(tags), [(tag, tag) for tag in range(1, 41)])

    def test_replies_over_tls_keep_their_bytes_and_their_order(self):
        daemon = self.start_network_daemon("tls")
        expected = daemon.connect().ask(large_job(1))["result"]["module"]
        client = daemon.connect_with_token("tls")
        client.send(large_job(1))
        client.stream.peek(1)
        client.send(request("status", id=2), request("status", id=3))
        first, *others = (client.receive() for _ in range(3))
        self.assertTrue(first["result"]["module"] == expected)
        self.assertEqual([reply["id"] for reply in others], [2, 3])

    def test_a_publisher_need_not_wait_for_the_parse(self):
        daemon = self.start_daemon()
        subscriber, publisher = daemon.connect(), daemon.connect()
        subscriber.ask(request("subscribe", {"pattern": "*"}))
        publisher.send([notification(request("initialize", SLOW_TO_PARSE)),
                        notification(large_job(1, name="a", publish=True))],
                       notification(optimize_request(samples.module(2), name="b", publish=True)))
        publisher.close()
        self.assertEqual(sorted(published_tag(subscriber.receive()) for _ in range(2)), [("a", 1), ("b", 2)])

    def test_a_reply_that_nobody_reads_loses_no_later_publish(self):
        daemon = self.start_daemon()
        subscriber, publisher = daemon.connect(), daemon.connect()
        subscriber.ask(request("subscribe", {"pattern": "*"}))
        publisher.send(request("initialize", SLOW_TO_PARSE), request("initialize", {"client": [0] * 140_000}, 2),
                       notification(optimize_request(samples.module(2), name="b", publish=True)))
        publisher.close()
        self.assertEqual(published_tag(subscriber.receive()), ("b", 2))

    def test_a_drain_waits_for_a_large_notification(self):
        daemon = self.start_daemon()
        daemon.connect().ask(large_job(1, name="a", publish=True))
        subscriber = daemon.connect()
        subscriber.send(request("subscribe", {"pattern": "*"}), request("shutdown", id=2))
        messages = [subscriber.receive() for _ in range(3)]
        self.assertEqual([published_tag(message) for message in messages if "method" in message], [("a", 1)])
        self.assertEqual(daemon.wait(), 0)

    def test_each_subscriber_gets_large_modules_in_order(self):
        daemon = self.start_daemon()
        publisher = daemon.connect()
        for message in (large_job(1, name="a"), optimize_request(samples.module(2), name="b"), large_job(3, name="c")):
            message["params"]["publish"] = True
            publisher.ask(message)
        subscribers = [daemon.connect() for _ in range(4)]
        for subscriber in subscribers:
            subscriber.send(request("subscribe", {"pattern": "*"}))
        subscribers.pop(0).close()
        for subscriber in subscribers:
            self.assertEqual(subscriber.receive()["result"], {"matched": 3})
            self.assertEqual([published_tag(subscriber.receive()) for _ in range(3)], [("a", 1), ("b", 2), ("c", 3)])

    def test_a_client_that_leaves_leaves_nothing_behind(self):
        daemon = self.start_network_daemon("tls http")
        observer = daemon.connect()
        batch = [request("initialize", SLOW_TO_PARSE), request("subscribe", {"pattern": "*"}), *map(large_job, (1, 2))]
        client = daemon.connect()
        client.socket.sendall(frame(large_job(3)) + frame(batch))
        client.close()
        poster = daemon.connect_http()
        poster.request("POST", "/rpc", json.dumps(batch), {"Authorization": f"Bearer {TOKEN}"})
        poster.close()
        reader = daemon.connect_with_token("tls")
        reader.send(large_job(4))
        reader.stream.read(1)
        reader.close()

        def is_clean():
            status = observer.status()
            return (status["connections"], status["jobs"]["queued"], status["jobs"]["running"],
                    status["bufferedBytes"] < 4096) == (1, 0, 0, True)

        wait_until(is_clean)
        self.assertEqual(observer.ask(request("subscriptions"))["result"], {"patterns": []})
