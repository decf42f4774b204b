"""What a run of many jobs does when it is turned away, cut off or handed to another build."""

import json

from command import CommandTest
from support import samples
from support.mock_daemon import BUSY, HANG_UP, SILENCE, WORKER_DIED, WRONG_BUILD, MockDaemon, greeting

BATCH = ["in", "-o", "out/"]


class ScriptedTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write_samples({f"in/{tag}.spv": tag for tag in range(1, 6)})

    def daemon(self, script, builds=("b1",), scheme="tcp", ending="length"):
        mock = MockDaemon(self, scheme, script, [greeting(build) for build in builds], ending)
        self.jobs = mock.jobs
        return f"--connect={mock.address}"

    def run_batch(self, connect, *flags, status=0):
        return self.spvopt(connect, *flags, *BATCH, status=status).stderr.decode()

    def assert_all_written(self):
        self.assertEqual(self.tags("out"), {f"{tag}.spv": tag for tag in range(1, 6)})


class OverStream(ScriptedTest):
    def own_build(self):
        return self.spvopt_json("in/1.spv", "-o", "/dev/null")[0]["buildId"]

    def test_many_jobs_are_a_batch_unless_something_says_otherwise(self):
        connect = self.daemon({}.get)
        self.write("jobs", b'{"input": "in/1.spv", "output": "a", "priority": "interactive", "timeoutMs": 200000}\n'
                           b'{"input": "in/1.spv", "output": "b"}\n')
        self.spvopt(connect, "--jobs=jobs", "--timeout=300")
        self.spvopt(connect, "in/1.spv", "-o", "a")
        self.spvopt(connect, "in/1.spv", "-o", "a", "--priority=batch")
        self.assertEqual([(job.get("priority"), job.get("timeoutMs")) for job in self.jobs],
                         [("interactive", 200_000), ("batch", 300_000), (None, None), ("batch", None)])

    def test_passing_failures_are_not_seen(self):
        script = {1: BUSY, 2: WORKER_DIED, 4: HANG_UP, 6: BUSY, 8: HANG_UP}
        self.assertEqual(self.run_batch(self.daemon(script.get)), "")
        self.assert_all_written()

    def test_stdin_is_sent_again(self):
        connect = self.daemon({1: HANG_UP, 2: BUSY}.get)
        self.assertEqual(self.spvopt(connect, "-", "-o", "-", stdin=b"module").stdout, b"module")

    def test_a_daemon_that_stays_busy_is_given_up_once(self):
        said = self.run_batch(self.daemon(lambda _: BUSY), "--retries=2", status=3)
        self.assertEqual(said, "spvopt: error: busy\nspvopt: error: 5 of 5 modules were not written\n")

    def test_a_daemon_that_keeps_hanging_up_is_given_up(self):
        said = self.run_batch(self.daemon(lambda _: HANG_UP), "--retries=2", status=3)
        self.assertEqual((said.count("lost the connection"), len(self.jobs)), (1, 3))

    def test_a_module_that_kills_workers_fails_alone_and_is_not_tried_here(self):
        connect = self.daemon(lambda _: self.jobs[-1]["name"] == "in/3.spv" and WORKER_DIED)
        self.assertIn("in/3.spv: error: the worker died", self.run_batch(connect, "--fallback", status=3))
        self.assertEqual((len(self.tags("out")), len(self.jobs)), (4, 7))

    def test_a_silent_daemon_is_left_when_time_is_up_having_had_only_a_window_of_jobs(self):
        said = self.run_batch(self.daemon(lambda _: SILENCE), "-j2", "--timeout=0.001", status=3)
        self.assertIn("--timeout has passed", said)
        self.assertLessEqual(len(self.jobs), 2)

    def test_a_run_waits_for_its_build_to_come_back(self):
        self.run_batch(self.daemon({3: HANG_UP}.get, builds=["b1", "b2", "b1"]), "-j1")
        self.assertEqual({job["buildId"] for job in self.jobs}, {"b1"})
        self.assert_all_written()

    def test_a_run_that_has_done_nothing_may_take_a_new_build(self):
        self.run_batch(self.daemon({1: HANG_UP}.get, builds=["b1", "b2"]), "-j1")
        self.assertEqual([job["buildId"] for job in self.jobs], ["b1"] + ["b2"] * 5)

    def test_a_run_ends_rather_than_mix_builds(self):
        connect = self.daemon({3: HANG_UP}.get, builds=["b1", "b2"])
        said = self.run_batch(connect, "-j1", "--retries=2", "--fallback", status=3)
        self.assertRegex(said, "now b2, and this run began with b1; --fallback would mix")
        self.assertEqual(sorted(self.tags("out")), ["1.spv", "2.spv"])

    def test_a_job_that_names_another_build_fails_alone_and_unsent(self):
        self.write("jobs", b'{"input": "in/1.spv", "output": "out/1", "buildId": "b2"}\n'
                           b'{"input": "in/2.spv", "output": "out/2", "buildId": "b1"}\n')
        said = self.spvopt(self.daemon({}.get), "--jobs=jobs", status=2).stderr.decode()
        self.assertIn("build is b1, not b2", said)
        self.assertEqual((self.tags("out"), len(self.jobs)), ({"2": 2}, 1))

    def test_a_result_without_a_module_is_the_daemons_fault(self):
        connect = self.daemon(lambda _: {"result": {}})
        self.assertIn("has no module", self.run_batch(connect, status=3))
        self.assertIn("going on in this process", self.run_batch(connect, "--fallback"))
        self.assert_all_written()

    def test_falling_back_does_only_what_is_left(self):
        self.write("jobs", "".join(json.dumps({"input": name, "output": f"out/{number}"}) + "\n" for number, name in
                                   enumerate(["in/1.spv", "-", "in/3.spv", "in/4.spv"])).encode())
        connect = self.daemon(lambda count: count > 1 and HANG_UP, builds=[self.own_build()])
        result = self.spvopt(connect, "-j1", "--retries=1", "--fallback", "--json", "--jobs=jobs",
                             stdin=samples.module(2))
        self.assertRegex(result.stderr.decode(), r"\Aspvopt: warning: lost .*; going on in this process\n\Z")
        self.assertEqual([bool(json.loads(line).get("cached")) for line in result.stdout.splitlines()],
                         [True] + [False] * 3)
        self.assertEqual(self.tags("out"), {"0": 1, "1": 2, "2": 3, "3": 4})

    def test_falling_back_when_there_is_no_daemon(self):
        self.assertIn("cannot reach", self.run_batch("--connect=unix:none.sock", "--fallback"))
        self.assert_all_written()


class OverHttp(ScriptedTest):
    def proxy(self, script, ending="length"):
        return self.daemon(script, scheme="http", ending=ending)

    def test_a_proxy_may_end_a_reply_in_any_way_and_close_what_is_idle(self):
        for ending in ["chunks", "close", "idle"]:
            with self.subTest(ending=ending):
                self.assertEqual(self.run_batch(self.proxy({}.get, ending), "--retries=0", "-j2"), "")
                self.assert_all_written()

    def test_passing_failures_are_not_seen(self):
        script = {1: 502, 2: 503, 3: HANG_UP, 4: WRONG_BUILD, 6: 429, 7: 504}
        self.assertEqual(self.run_batch(self.proxy(script.get)), "")
        self.assert_all_written()

    def test_lasting_failures(self):
        for reply, status, cause in [(503, 3, "HTTP 503"), (403, 2, "token"), (404, 2, "HTTP 404"),
                                     (413, 1, "HTTP 413"), (WRONG_BUILD, 3, "has the build that this run began with")]:
            with self.subTest(reply=reply):
                self.assertIn(cause, self.run_batch(self.proxy(lambda _: reply), "--retries=1", status=status))
