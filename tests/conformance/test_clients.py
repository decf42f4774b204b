"""What every client does when it is turned away or cut off: the same tests for the command, the library and Python.

Each client is allowed one retry, which is what the library has, unless a test says otherwise.
"""

from __future__ import annotations

import enum
import socket
import unittest
from collections.abc import Callable, Sequence

from builds.python_client import ClientTest, spvopt
from library import test_library as library
from support import samples, tools
from support.mock_daemon import BAD_TOKEN, BUSY, HANG_UP, WORKER_DIED, WRONG_BUILD, MockDaemon, Step, error, greeting

MODULE = samples.module()
REJECTION = error(-32010, diagnostics=[{"severity": "error", "code": "bad-magic", "message": "as scripted"}])
CLOCK_TICK = 0.01


class Outcome(enum.Enum):
    DONE = enum.auto()
    REJECTED = enum.auto()  # the job is at fault, or passes a limit
    REFUSED = enum.auto()  # the token or the address is at fault
    UNAVAILABLE = enum.auto()  # worth trying later


class Policy:
    retries = 1
    tries_with_dying_workers: int  # given four retries, if the client can be

    def optimize(self, address: str) -> Outcome:
        raise NotImplementedError

    def play(self, scheme: str, script: Callable[[int], Step],
             greetings: Sequence[Step] = (greeting(),)) -> tuple[Outcome, int]:
        """Gives the outcome of one job, and how often that was sent."""
        self.mock = MockDaemon(self, scheme, script, greetings, ending="announced")
        return self.optimize(self.mock.address), len(self.mock.jobs)

    def check(self, steps: Sequence[Step], once: tuple[Outcome, int] | None = None,
              always: tuple[Outcome, int] | None = None, schemes: Sequence[str] = ("tcp", "http")) -> None:
        for scheme in schemes:
            for step in steps:
                with self.subTest(scheme=scheme, step=step):
                    if once:
                        self.assertEqual(self.play(scheme, {1: step}.get), once)
                    if always:
                        self.assertEqual(self.play(scheme, lambda _: step), always)

    def test_a_verdict_is_final(self) -> None:
        self.check([None], once=(Outcome.DONE, 1))
        self.check([REJECTION, error(-32011, limit="maxModuleBytes", value=1)], once=(Outcome.REJECTED, 1))

    def test_a_lost_connection_or_worker_costs_a_retry(self) -> None:
        self.check([HANG_UP, WORKER_DIED], once=(Outcome.DONE, 2), always=(Outcome.UNAVAILABLE, 2))

    def test_a_job_that_kills_every_worker_is_given_up(self) -> None:
        self.retries = 4
        self.check([WORKER_DIED], always=(Outcome.UNAVAILABLE, self.tries_with_dying_workers), schemes=["tcp"])

    def test_a_reply_that_is_cut_short_costs_a_retry(self) -> None:
        self.check([b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{"], once=(Outcome.DONE, 2), schemes=["http"])
        self.check([b"Content-Len"], once=(Outcome.DONE, 2), schemes=["tcp"])

    def test_a_busy_daemon_is_left_alone_for_as_long_as_it_asks(self) -> None:
        for scheme, step, seconds in [("tcp", error(-32012, retryAfterMs=200), 0.2),
                                      ("http", b"HTTP/1.1 503 No\r\nRetry-After: 1\r\n\r\n", 1)]:
            self.assertEqual(self.play(scheme, {1: step}.get), (Outcome.DONE, 2))
            first, second = self.mock.arrivals
            self.assertGreater(second - first, seconds - CLOCK_TICK)

    def test_a_daemon_that_stays_busy_is_given_up(self) -> None:
        self.timeout = 0.3  # Python counts seconds here, not tries
        self.assertEqual(self.play("tcp", lambda _: BUSY)[0], Outcome.UNAVAILABLE)

    def test_a_connection_that_is_turned_away_is_made_again(self) -> None:
        for scheme in ("tcp", "http"):
            for step in (HANG_UP, BUSY | {"id": None}):
                self.assertEqual(self.play(scheme, {}.get, [step, greeting()]), (Outcome.DONE, 1))

    def test_a_wrong_token_gets_no_retry(self) -> None:
        self.check([BAD_TOKEN], once=(Outcome.REFUSED, 1))
        self.assertEqual(self.play("tcp", {}.get, [BAD_TOKEN]), (Outcome.REFUSED, 0))

    def test_another_scheme_gets_no_retry(self) -> None:
        for scheme, reply in [("tcp", b"HTTP/1.1 400 No\r\n\r\n"), ("http", b'{"jsonrpc":"2.0"}\n')]:
            with self.subTest(scheme=scheme):
                self.assertEqual(self.play(scheme, {}.get, [reply]), (Outcome.REFUSED, 0))

    def test_another_version_of_the_protocol_is_sent_nothing(self) -> None:
        for step in (greeting(protocol=2), {"result": {}}):
            self.assertEqual(self.play("tcp", {}.get, [step]), (Outcome.UNAVAILABLE, 0))

    def test_what_the_daemon_would_not_read_is_not_sent(self) -> None:
        self.assertEqual(self.play("tcp", {}.get, [greeting(max_message_bytes=100)]), (Outcome.REJECTED, 0))

    def test_nothing_listens(self) -> None:
        with socket.socket() as reserved:
            reserved.bind(("127.0.0.1", 0))
            for scheme in ("tcp", "http"):
                self.assertEqual(self.optimize(f"{scheme}://127.0.0.1:{reserved.getsockname()[1]}"),
                                 Outcome.UNAVAILABLE)

    def test_a_proxys_own_answers(self) -> None:
        self.check([408, 429, 500, 502, 503, 504, WRONG_BUILD], once=(Outcome.DONE, 2), schemes=["http"])
        self.check([502], always=(Outcome.UNAVAILABLE, 2), schemes=["http"])
        self.check([401, 403, 404], once=(Outcome.REFUSED, 1), schemes=["http"])
        self.check([413], once=(Outcome.REJECTED, 1), schemes=["http"])

    def test_a_proxy_may_end_a_reply_in_any_way(self) -> None:
        for ending in ("length", "chunks", "close", "idle"):
            mock = MockDaemon(self, "http", {1: WORKER_DIED}.get, ending=ending)
            self.assertEqual((ending, self.optimize(mock.address), len(mock.jobs)), (ending, Outcome.DONE, 2))


class Command(Policy, ClientTest):
    tries_with_dying_workers = 3

    def optimize(self, address: str) -> Outcome:
        result = tools.run(tools.built("spvopt"), f"--connect={address}", f"--retries={self.retries}", "-", "-o", "-",
                           stdin=MODULE, check=False)
        self.assertEqual(result.stdout, b"" if result.returncode else MODULE)
        return dict(enumerate(Outcome))[result.returncode]


class Library(Policy, library.LibraryTest):
    tries_with_dying_workers = 2

    def optimize(self, address: str) -> Outcome:
        self.load(MODULE)
        self.tell("connect", address, None, None)
        reply = self.call("ask")
        self.assertEqual(reply.code, b"" if reply.status else MODULE)
        return {library.OK: Outcome.DONE, library.REJECTED: Outcome.REJECTED, library.LIMIT_PASSED: Outcome.REJECTED,
                library.BAD_ARGUMENT: Outcome.REFUSED, library.DENIED: Outcome.REFUSED,
                library.UNAVAILABLE: Outcome.UNAVAILABLE}[reply.status]


class Python(Policy, ClientTest):
    timeout = tools.HANG_SECONDS
    tries_with_dying_workers = 5

    def optimize(self, address: str) -> Outcome:
        try:
            client = self.client(address, retries=self.retries, timeout=self.timeout)
            self.assertEqual(client.optimize(MODULE).module, MODULE)
        except (spvopt.Rejected, spvopt.LimitPassed):
            return Outcome.REJECTED
        except spvopt.Unauthorized:
            return Outcome.REFUSED
        except (spvopt.Unreachable, spvopt.Busy, spvopt.WorkerDied) as failure:
            return Outcome.REFUSED if "check the address" in failure.message else Outcome.UNAVAILABLE
        return Outcome.DONE


class PythonDelays(unittest.TestCase):
    def test_delays(self) -> None:
        """The rows of unit/retry_test.c."""
        for failures, asked_ms, least_ms, most_ms in [(1, 0, 25, 50), (3, 0, 100, 200), (1000, 0, 1000, 2000),
                                                      (1, 700, 700, 750), (1, 3600000, 30000, 30050)]:
            delay = spvopt._retry.delay_after(spvopt.Busy("busy", {"retryAfterMs": asked_ms}), failures)
            self.assertTrue(least_ms <= round(delay * 1000) <= most_ms, (failures, asked_ms, delay))
