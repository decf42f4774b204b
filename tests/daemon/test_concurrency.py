"""Many requests, many clients, slow clients, and workers that die."""

import os
import signal
import socket
import threading

from support import samples
from support.daemon import ScratchTest, frame, module_of, optimize_request, request, wait_until


def jobs(count):
    """Each request's id is its module's tag."""
    return [optimize_request(samples.module(tag), tag) for tag in range(1, count + 1)]


class Load(ScratchTest):
    def assert_answers_jobs(self, client, count):
        replies = [client.receive() for _ in range(count)]
        self.assertEqual({reply["id"]: samples.tag_of(module_of(reply)) for reply in replies},
                         {tag: tag for tag in range(1, count + 1)})

    def test_a_client_may_send_everything_before_it_reads(self):
        client = self.start_daemon(workers=3).connect(headers=True)
        client.send(*jobs(3000))
        self.assert_answers_jobs(client, 3000)

    def test_many_connections_with_the_same_ids(self):
        daemon = self.start_daemon(workers=2)
        clients = [daemon.connect(headers=bool(index % 2)) for index in range(200)]
        for tag, client in enumerate(clients, 1):
            client.send(optimize_request(samples.module(tag)))
        self.assertEqual([samples.tag_of(module_of(client.receive())) for client in clients], list(range(1, 201)))

    def test_replies_come_after_a_half_close(self):
        client = self.start_daemon().connect()
        client.send(*jobs(20))
        client.socket.shutdown(socket.SHUT_WR)
        self.assert_answers_jobs(client, 20)
        self.assertEqual(client.receive_text(), b"")

    def test_replies_come_as_they_finish(self):
        daemon = self.start_daemon(workers=2)
        frozen = daemon.freeze_worker()
        client = daemon.connect()
        client.send(*jobs(2), request("status", id="status"))
        self.assertCountEqual([client.receive()["id"], client.receive()["id"]], [2, "status"])
        os.kill(frozen, signal.SIGCONT)
        self.assertEqual(client.receive()["id"], 1)

    def test_the_jobs_of_a_client_that_left_are_dropped(self):
        daemon = self.start_daemon()
        frozen = daemon.freeze_worker()
        leaver, observer = daemon.connect(), daemon.connect()
        leaver.socket.shutdown(socket.SHUT_RD)
        leaver.send(*jobs(10), request("status"))  # the reply to `status` is what finds it gone
        wait_until(lambda: (status := observer.status())["workers"]["killed"] == 1 and status["connections"] == 1)
        self.assertIn("result", observer.ask(jobs(1)[0]))
        status = observer.status()
        self.assertEqual(status["jobs"], {"queued": 0, "running": 0, "done": 1, "failed": 0})
        self.assertNotIn(frozen, status["workers"]["pids"])

    def test_a_client_that_does_not_read_is_not_read_from(self):
        daemon = self.start_daemon()
        slow, observer = daemon.connect(), daemon.connect()
        count = 100
        message = frame(request("status", id="x" * (1 << 20)))
        sender = threading.Thread(target=lambda: [slow.socket.sendall(message) for _ in range(count)])
        sender.start()

        polls = 0

        def taken_from_slow():
            nonlocal polls
            polls += 1
            return observer.status()["requests"] - polls

        # Each poll is a turn of the daemon's loop, in which it would read on if it were going to.
        wait_until(lambda: taken_from_slow() >= 30)
        self.assertLessEqual(max(taken_from_slow() for _ in range(2000)), 65)
        self.assertEqual([len(slow.receive()["id"]) for _ in range(count)], [1 << 20] * count)
        sender.join()


class Workers(ScratchTest):
    def test_a_dead_worker_costs_one_request(self):
        daemon = self.start_daemon()
        frozen = daemon.freeze_worker()
        client = daemon.connect()
        client.send(optimize_request(samples.module(9), "doomed", name="sky\x1b[2J.frag"), *jobs(2))
        self.assertEqual(client.status()["jobs"], {"queued": 2, "running": 1, "done": 0, "failed": 0})
        os.kill(frozen, signal.SIGKILL)

        doomed = client.receive()
        self.assertEqual(doomed["id"], "doomed")
        self.assert_error(doomed, -32014, "signal 9")
        self.assertEqual([samples.tag_of(module_of(client.receive())) for _ in range(2)], [1, 2])
        workers = client.status()["workers"]
        self.assertEqual((workers["died"], len(workers["pids"])), (1, 1))
        self.assertIn("while optimizing sky\\x1b[2J.frag", daemon.log())

    def test_a_worker_that_dies_while_idle_costs_none(self):
        client = self.start_daemon().connect()
        os.kill(client.status()["workers"]["pids"][0], signal.SIGKILL)
        wait_until(lambda: client.status()["workers"]["died"] == 1)
        self.assertIn("result", client.ask(jobs(1)[0]))

    def test_workers_are_long_lived(self):
        client = self.start_daemon(workers=2).connect()
        pids = client.status()["workers"]["pids"]
        self.assertEqual(len(client.ask(jobs(20))), 20)
        self.assertEqual((len(pids), client.status()["workers"]["pids"]), (2, pids))
