"""What all clients together can make the daemon hold, and how long one can keep its loop."""

import contextlib
import os
import signal
from concurrent.futures import ThreadPoolExecutor

from support import samples
from support.daemon import ScratchTest, frame, module_of, notification, optimize_request, request, wait_until

MIB = 1 << 20
PATIENT = "--stall-seconds=86400"


def job(tag, source_bytes=MIB, **params):
    return optimize_request(samples.module(tag, source_bytes), tag, **params)


def send_until_blocked(client, data, observer):
    """Gives the count of bytes sent. Each status is a turn of the loop, in which the daemon would read on."""
    timeout = client.socket.gettimeout()
    client.socket.setblocking(False)
    sent = refusals = 0
    while refusals < 20 and sent < len(data):
        try:
            sent += client.socket.send(memoryview(data)[sent:])
            refusals = 0
        except BlockingIOError:
            refusals += 1
            observer.status()
    client.socket.settimeout(timeout)
    return sent


class Memory(ScratchTest):
    def test_half_read_messages_fill_the_budget_and_still_all_finish(self):
        daemon = self.start_daemon("--max-buffered-bytes=2MiB", PATIENT)
        observer = daemon.connect()
        uploads = [(daemon.connect(headers=tag % 2 == 0), frame(job(tag), tag % 2 == 0)) for tag in range(1, 13)]
        sent = [send_until_blocked(client, data[:-100], observer) for client, data in uploads]
        self.assertLess(observer.status()["bufferedBytes"], 6 * MIB)
        self.assertIn("result", observer.ask(job(99, source_bytes=0)))

        def finish(upload, start):
            client, data = upload
            client.socket.sendall(data[start:])
            return samples.tag_of(module_of(client.receive()))

        with ThreadPoolExecutor(len(uploads)) as threads:
            self.assertEqual(list(threads.map(finish, uploads, sent)), list(range(1, 13)))
        wait_until(lambda: observer.status()["bufferedBytes"] < 1000)

    def test_freed_memory_reaches_a_client_that_waits_behind_a_silent_one(self):
        daemon = self.start_daemon("--max-buffered-bytes=4MiB", PATIENT)
        observer, leaving, silent, waiting = (daemon.connect() for _ in range(4))
        leaving.socket.sendall(b"[" * (4 * MIB - 1000))
        wait_until(lambda: observer.status()["bufferedBytes"] > 4 * MIB - 1000)
        silent.socket.sendall(b"[" * MIB)
        data = frame(job(1))
        sent = send_until_blocked(waiting, data, observer)
        self.assertLess(sent, len(data))
        leaving.close()
        waiting.socket.sendall(data[sent:])
        self.assertIn("result", waiting.receive())

    def test_posts_larger_than_the_budget_take_turns(self):
        daemon = self.start_network_daemon("http https", "--max-buffered-bytes=1MiB", PATIENT)
        clients = [daemon.connect_http(scheme) for scheme in ["http", "https"] * 3]
        for client in clients:
            client.ask(request("status"))
        with ThreadPoolExecutor(len(clients)) as threads:
            replies = threads.map(lambda client, tag: client.ask(job(tag)), clients, range(1, 7))
            self.assertEqual([samples.tag_of(module_of(reply)) for reply in replies], list(range(1, 7)))

    def test_a_farm_leaves_room_for_an_editor(self):
        daemon = self.start_daemon("--max-buffered-bytes=8MiB", PATIENT)
        frozen = daemon.freeze_worker()
        editor, farm = daemon.connect(), daemon.connect()
        work = b"".join(frame(job(tag)) for tag in range(1, 9))
        self.assertLess(send_until_blocked(farm, work, editor), 6 * MIB)
        editor.send(job(99, priority="interactive"))
        os.kill(frozen, signal.SIGCONT)
        self.assertEqual(samples.tag_of(module_of(editor.receive())), 99)

    def test_a_stalled_client_is_dropped_for_one_that_waits(self):
        daemon = self.start_daemon("--max-buffered-bytes=1MiB", "--stall-seconds=1")
        observer, half_sent, deaf = daemon.connect(), daemon.connect(), daemon.connect()
        deaf.send(request("status", id="x" * MIB))
        wait_until(lambda: observer.status()["bufferedBytes"] > MIB)
        half_sent.socket.sendall(frame(job(1))[:-100])
        self.assertEqual(daemon.log().count("it has stalled"), 1)
        wait_until(lambda: observer.status()["bufferedBytes"] > MIB)

        def is_served():
            """On a loaded machine this client may stall too."""
            with contextlib.suppress(ConnectionError, ValueError):
                return "result" in daemon.connect().ask(job(2))

        wait_until(is_served)
        self.assertEqual(half_sent.receive_text(), b"")

    def test_subscribers_take_turns_at_a_large_module(self):
        daemon = self.start_daemon("--max-buffered-bytes=2MiB", PATIENT)
        editor, engines = daemon.connect(), [daemon.connect() for _ in range(12)]
        for engine in engines:
            engine.ask(request("subscribe", {"pattern": "*"}))
        editor.send(notification(job(1, name="sky", publish=True)))
        wait_until(lambda: editor.status()["published"]["revisions"])
        self.assertLess(editor.status()["bufferedBytes"], 6 * MIB)
        with ThreadPoolExecutor(len(engines)) as threads:
            modules = set(threads.map(lambda engine: engine.receive()["params"]["module"], engines))
        self.assertEqual([len(module) > MIB for module in modules], [True])

    def test_a_reply_far_larger_than_its_request_is_not_copied_without_end(self):
        daemon = self.start_daemon("--max-buffered-bytes=1MiB", PATIENT)
        client = daemon.connect()
        growing = optimize_request(samples.growing_module(), pipeline="inline{budget=65536}")
        first = client.ask(growing)["result"]["module"]
        self.assertGreater(len(first), 200_000)
        replies = client.ask([growing] * 20)
        self.assertEqual({reply["result"]["module"] if "result" in reply else reply["error"]["code"]
                          for reply in replies}, {first, -32012})
        self.assertEqual(client.ask(growing)["result"]["module"], first)


class Loop(ScratchTest):
    def test_a_flood_of_small_messages_lets_others_in(self):
        daemon = self.start_daemon()
        flooder, observer = daemon.connect(), daemon.connect()
        observer.status()
        before = flooder.status()["requests"]  # the last to speak is the first to be heard again
        daemon.process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, daemon.process.pid, os.WSTOPPED)
        flooder.send(*[notification(request("rpc.discover"))] * 1000)
        flooder.send(request("status"))
        observer.send(request("status"))
        daemon.process.send_signal(signal.SIGCONT)
        self.assertLess(observer.receive()["result"]["requests"], before + 500)
        self.assertEqual(flooder.receive()["result"]["requests"], before + 1002)
