"""Which request gets a worker, and what stops one. A frozen worker stands for a job that takes for ever."""

import base64
import contextlib
import itertools
import json
import os
import signal
from pathlib import Path

from support import samples, tools
from support.daemon import ScratchTest, module_of, notification, optimize_request, request, wait_until


def job(tag, **params):
    return optimize_request(samples.module(tag), tag, **params)


def cancel(id):
    return notification(request("$/cancelRequest", {"id": id}))


def is_gone(pid):
    return not Path(f"/proc/{pid}").exists()


def awaits_a_job(pid):
    with contextlib.suppress(OSError):
        return "(spvoptd-worker) S" in Path(f"/proc/{pid}/stat").read_text()
    return False


class FrozenTest(ScratchTest):
    def start(self, *flags):
        self.daemon = self.start_daemon(*flags)
        self.frozen = self.daemon.freeze_worker()
        self.client = self.daemon.connect()

    def submit(self, client, *messages):
        """Returns once the daemon has taken them, none having been answered."""
        client.send(*messages)
        return client.status()

    def thaw(self):
        os.kill(self.frozen, signal.SIGCONT)

    def assert_serves_with_another_worker(self):
        self.assertEqual(samples.tag_of(module_of(self.client.ask(job(99)))), 99)
        self.assertTrue(is_gone(self.frozen))
        workers = self.client.status()["workers"]
        self.assertEqual((workers["killed"], workers["died"], len(workers["pids"])), (1, 0, 1))


class Order(FrozenTest):
    def order_of(self, *submissions):
        """The order in which the jobs finish, as one subscriber sees it. Each list comes on its own connection."""
        self.client.ask(request("subscribe", {"pattern": "*"}))
        for messages in submissions:
            for message in messages:
                message["params"] |= {"name": str(message["id"]), "publish": True}
            self.submit(self.daemon.connect(), *messages)
        self.thaw()
        return [int(self.client.receive()["params"]["name"]) for messages in submissions for _ in messages]

    def test_interactive_requests_go_first(self):
        self.start()
        self.assertEqual(self.order_of([job(1, priority="interactive"), job(2), job(3, priority="batch"),
                                        job(4, priority="interactive")], [job(5, priority="interactive")]),
                         [1, 4, 5, 2, 3])

    def test_connections_take_turns(self):
        self.start()
        self.assertEqual(self.order_of(list(map(job, range(1, 6))), [job(11), job(12)], [job(21)]),
                         [1, 2, 11, 21, 3, 12, 4, 5])

    def test_a_shared_job_runs_at_its_best_priority(self):
        self.start()
        self.assertEqual(self.order_of([job(1, priority="interactive"), job(2), job(3)],
                                       [job(3, priority="interactive") | {"id": 33}]), [1, 3, 33, 2])

    def test_a_full_queue_refuses_batch_work_but_not_an_editor(self):
        self.start("--max-queued-jobs=2")
        self.submit(self.client, job(1, priority="interactive"), job(2), job(3))
        refusal = self.client.ask(job(4))
        self.assert_error(refusal, -32012, "busy")
        self.assertGreater(refusal["error"]["data"]["retryAfterMs"], 0)
        self.assertEqual(self.submit(self.client, job(5, priority="interactive"))["unserved"]["busy"], 1)
        self.thaw()
        self.assertEqual([samples.tag_of(module_of(self.client.receive())) for _ in range(4)], [1, 5, 2, 3])
        self.assertIn("result", self.client.ask(job(4)))


class Spare(FrozenTest):
    def assert_answers(self, message, tag):
        self.assertEqual(samples.tag_of(module_of(self.client.ask(message))), tag)

    def test_an_interactive_request_does_not_wait_for_batch_work(self):
        self.start()
        self.assertNotIn("sparePid", self.submit(self.client, job(1), job(2), job(3))["workers"])
        self.assert_answers(job(4, priority="interactive"), 4)
        self.assert_answers(job(3, priority="interactive") | {"id": 33}, 3)
        self.assertEqual(self.client.receive()["id"], 33)
        status = self.client.status()
        self.assertEqual(status["jobs"], {"queued": 1, "running": 1, "done": 2, "failed": 0})
        self.assertEqual(status["workers"]["pids"], [self.frozen])
        self.thaw()
        self.assertEqual([self.client.receive()["id"] for _ in range(2)], [1, 2])
        self.assertEqual([os.sched_getscheduler(pid) for pid in (self.frozen, status["workers"]["sparePid"])],
                         [os.SCHED_BATCH, os.SCHED_OTHER])

    def test_its_crash_costs_one_request(self):
        self.start()
        self.submit(self.client, job(1))
        self.assert_answers(job(2, priority="interactive"), 2)
        spare = self.client.status()["workers"]["sparePid"]
        os.kill(spare, signal.SIGSTOP)
        self.submit(self.client, job(3, priority="interactive"), job(4, priority="interactive"))
        os.kill(spare, signal.SIGKILL)
        self.assert_error(self.client.receive(), -32014)
        self.assertEqual(samples.tag_of(module_of(self.client.receive())), 4)
        self.thaw()


class SendingAhead(ScratchTest):
    """In a long queue, a worker whose last job was short has its next one already."""

    TAGS = range(100, 130)

    def start(self, workers=1):
        """Freezes the first worker with a job in hand and another sent ahead."""
        self.client = self.start_daemon(workers=workers).connect()
        self.pids = self.client.status()["workers"]["pids"]
        tags = itertools.count(1000)

        def has_done_a_short_job():
            before = self.client.status()["workers"]["busyMs"]
            self.client.ask(job(next(tags)))
            return self.client.status()["workers"]["busyMs"] - before < 9

        wait_until(has_done_a_short_job)
        self.done = self.client.status()["jobs"]["done"]
        for pid in self.pids:
            os.kill(pid, signal.SIGSTOP)
        self.client.send(*map(job, self.TAGS))
        self.assertEqual(self.client.status()["jobs"]["queued"], len(self.TAGS) - workers)

    def assert_answered(self, tags):
        replies = [self.client.receive() for _ in tags]
        self.assertEqual(sorted((reply["id"], samples.tag_of(module_of(reply))) for reply in replies),
                         [(tag, tag) for tag in tags])

    def test_the_worker_goes_on_without_the_daemon(self):
        self.start()
        daemon, worker = self.client.status()["pid"], self.pids[0]

        def writes():
            return int(Path(f"/proc/{worker}/io").read_text().partition("syscw:")[2].split()[0])

        before = writes()
        os.kill(daemon, signal.SIGSTOP)
        try:
            os.kill(worker, signal.SIGCONT)
            wait_until(lambda: writes() == before + 2)
        finally:
            os.kill(daemon, signal.SIGCONT)
        self.assertEqual([self.client.receive()["id"] for _ in self.TAGS], list(self.TAGS))
        self.assertEqual(self.client.status()["jobs"],
                         {"queued": 0, "running": 0, "done": self.done + len(self.TAGS), "failed": 0})

    def test_a_crash_still_costs_one_request(self):
        self.start()
        os.kill(self.pids[0], signal.SIGKILL)
        self.assert_error(self.client.receive(), -32014)
        self.assert_answered(self.TAGS[1:])

    def test_the_answer_to_a_cancelled_job_goes_to_nobody(self):
        self.start()
        self.assert_error(self.client.ask(cancel(self.TAGS[1])), -32800)
        os.kill(self.pids[0], signal.SIGCONT)
        self.assert_answered([self.TAGS[0], *self.TAGS[2:]])

    def test_a_hung_worker_holds_up_one_job(self):
        self.start(workers=2)
        os.kill(self.pids[1], signal.SIGCONT)
        self.assert_answered(self.TAGS[1:])
        os.kill(self.pids[0], signal.SIGCONT)
        self.assert_answered(self.TAGS[:1])
        wait_until(lambda: self.client.status()["jobs"]["running"] == 0)
        self.assertEqual(self.client.status()["jobs"]["done"], self.done + len(self.TAGS))


class Stopping(FrozenTest):
    def test_cancelling_removes_a_queued_job_and_kills_a_running_one(self):
        self.start()
        self.submit(self.client, job(1), job(2) | {"id": "é"}, cancel("1"), cancel(404))
        self.submit(self.daemon.connect(), cancel(1))
        self.assert_error(self.client.ask(json.dumps(cancel("é"), ensure_ascii=False).encode()), -32800)
        self.assertEqual(self.client.status()["jobs"], {"queued": 0, "running": 1, "done": 0, "failed": 0})
        reply = self.client.ask(cancel(1))
        self.assert_error(reply, -32800)
        self.assertEqual(reply["id"], 1)
        self.assert_serves_with_another_worker()

    def test_a_request_in_a_batch_can_be_cancelled(self):
        self.start()
        [reply] = self.client.ask([job(1), cancel(1)])
        self.assert_error(reply, -32800)
        self.assert_serves_with_another_worker()

    def test_a_large_request_can_be_cancelled_while_it_is_hashed(self):
        self.start()
        [reply] = self.client.ask([optimize_request(samples.module(source_bytes=1 << 20)), cancel(1)])
        self.assert_error(reply, -32800)
        wait_until(lambda: self.client.status()["jobs"] == {"queued": 0, "running": 0, "done": 0, "failed": 0})

    def test_supersede_takes_only_this_connections_requests_of_that_name(self):
        self.start()
        other = self.daemon.connect()
        self.submit(self.client, job(1, name="a"), job(2, name="b"), job(3, name="a"))
        self.submit(other, job(4, name="a"))
        self.client.send(job(5, name="a", supersede=True))
        replies = [self.client.receive() for _ in range(4)]
        self.assertEqual([(reply["id"], reply.get("error", {}).get("code")) for reply in replies],
                         [(1, -32800), (3, -32800), (2, None), (5, None)])
        self.assertIn("result", other.receive())
        self.assert_serves_with_another_worker()

    def test_a_timeout_counts_waiting_as_well_as_running(self):
        self.start()
        self.submit(self.client, job(1))
        self.assertEqual(self.client.ask(job(2, timeoutMs=0.5))["error"]["data"], {"limit": "timeoutMs", "value": 1})
        self.assertEqual(self.client.status()["jobs"]["queued"], 0)
        self.thaw()
        self.assertIn("result", self.client.receive())
        os.kill(self.frozen, signal.SIGSTOP)
        self.assert_error(self.client.ask(job(3, timeoutMs=20)), -32011, "timeoutMs")
        self.assert_serves_with_another_worker()

    def test_bad_parameters(self):
        client = self.start_daemon().connect()
        for params, cause in [({"priority": "high"}, '"interactive" or "batch"'), ({"timeoutMs": 0}, "above 0"),
                              ({"timeoutMs": "5"}, "timeoutMs"), ({"supersede": True}, 'needs a "name"'),
                              ({"publish": True, "name": ""}, 'needs a "name"'), ({"publish": 1}, "true or false")]:
            with self.subTest(params=params):
                self.assert_error(client.ask(job(1, **params)), -32602, cause)


class Isolation(FrozenTest):
    def assert_passed(self, reply, limit, value):
        self.assert_error(reply, -32011, limit)
        self.assertEqual(reply["error"]["data"], {"limit": limit, "value": value})
        self.assertEqual(self.client.ask(request("initialize"))["result"]["limits"][limit], value)

    def test_a_hung_worker_is_replaced(self):
        self.start("--max-job-ms=100")
        self.assert_passed(self.client.ask(job(1, name="slow.frag")), "maxJobMs", 100)
        self.assertIn("slow.frag", self.daemon.log())
        wait_until(lambda: is_gone(self.frozen))

        def serves_once_started():
            """On a loaded machine even a small job may pass this limit, and cost another worker."""
            pids = self.client.status()["workers"]["pids"]
            return any(map(awaits_a_job, pids)) and "result" in self.client.ask(job(2))

        wait_until(serves_once_started)

    def test_every_crash_costs_one_request(self):
        self.client = self.start_daemon().connect()
        for tag, number in enumerate([signal.SIGKILL, signal.SIGUSR1, signal.SIGUSR2], 1):
            self.assertIn("result", self.client.ask(job(100 + tag)))
            [pid] = self.client.status()["workers"]["pids"]
            os.kill(pid, signal.SIGSTOP)
            self.submit(self.client, optimize_request(samples.module(tag, source_bytes=2 << 20)))
            wait_until(lambda: self.client.status()["jobs"]["running"])  # with most of the module still unsent
            os.kill(pid, number)
            if number != signal.SIGKILL:
                os.kill(pid, signal.SIGCONT)
            self.assert_error(self.client.receive(), -32014, f"signal {number.value}")
        self.assertIn("result", self.client.ask(job(1)))
        self.assertEqual(self.client.status()["workers"]["died"], 3)

    def test_an_idle_worker_is_replaced_without_waiting_for_a_job(self):
        self.start()
        os.kill(self.frozen, signal.SIGKILL)
        wait_until(lambda: self.client.status()["workers"]["pids"] not in [[], [self.frozen]])
        self.assertIn("result", self.client.ask(job(1)))

    def test_a_job_that_needs_too_much_memory(self):
        self.client = self.start_daemon("--max-job-memory-bytes=4MiB").connect()
        self.assert_passed(self.client.ask(optimize_request(samples.module(source_bytes=6 << 20))),
                           "maxJobMemoryBytes", 4 << 20)
        self.assertIn("result", self.client.ask(job(1)))

    def test_memory_kept_from_an_earlier_job_does_not_fail_a_later_one(self):
        self.client = self.start_daemon("--workers=1", "--max-job-memory-bytes=16MiB").connect()
        # Each needs more than half of the limit, in pieces that are too large for the last one's chunks.
        for kibibytes in (3000, 3500, 4500):
            self.assertIn("result", self.client.ask(optimize_request(samples.module(source_bytes=kibibytes << 10))))

    def test_the_module_limit_is_exact_however_the_base64_is_written(self):
        for limit in [300, 301, 302]:
            daemon = self.start_daemon(f"--max-module-bytes={limit}")
            self.client = daemon.connect()
            for encode in [base64.b64encode, base64.encodebytes, lambda data: base64.b64encode(data).rstrip(b"=")]:
                fits, too_large = (request("optimize", {"module": encode(bytes(size)).decode()})
                                   for size in [limit, limit + 1])
                self.assert_error(self.client.ask(fits), -32010)
                for method in ["optimize", "lint", "symbolize"]:
                    self.assert_passed(self.client.ask(too_large | {"method": method}), "maxModuleBytes", limit)
            self.client.ask(request("shutdown"))
            self.assertEqual(daemon.wait(), 0)

    def test_nesting_can_be_limited(self):
        self.client = self.start_daemon("--max-json-depth=5").connect()
        self.assertIn("result", self.client.ask(request("initialize", {"client": [[[]]]})))
        self.assert_passed(self.client.ask(request("initialize", {"client": [[[[]]]]})), "maxJsonDepth", 5)

    def test_workers_are_confined(self):
        self.client = self.start_daemon().connect()
        self.client.ask(job(1))
        status = self.client.status()
        daemon, worker = (Path(f"/proc/{pid}") for pid in [status["pid"], *status["workers"]["pids"]])

        def filters(process):
            return int((process / "status").read_text().partition("Seccomp_filters:")[2].split()[0])

        # The sandbox would silence AddressSanitizer, so that build has none.
        is_sanitized = b"__asan_init" in tools.built("spvoptd").read_bytes()
        self.assertEqual(filters(worker) - filters(daemon), 0 if is_sanitized else 1)
        self.assertEqual(sorted(path.name for path in (worker / "fd").iterdir()), ["0", "1", "2"])
