"""Bazel's JSON worker protocol, spoken as Bazel speaks it."""

import json
import os
import subprocess

from cli.command import CommandTest
from support import samples, tools


def work(*arguments, **members):
    return {"arguments": arguments, "inputs": [{"path": "x", "digest": "AA=="}], **members}


class BazelWorker(CommandTest):
    def serve(self, *requests, flags=(), status=0):
        text = b"".join(each if isinstance(each, bytes) else json.dumps(each).encode() + b"\n" for each in requests)
        result = self.spvopt(*flags, "--persistent_worker", stdin=text, status=status)
        self.log = result.stderr.decode()
        return [json.loads(line) for line in result.stdout.splitlines()]

    def start(self):
        self.worker = self.enterContext(subprocess.Popen(
            [tools.built("spvopt"), "--persistent_worker"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            cwd=self.folder, env={**os.environ, "SPVOPT_SERVER": ""}))
        self.addCleanup(self.worker.kill)

    def send(self, text):
        self.worker.stdin.write(text if isinstance(text, bytes) else json.dumps(text).encode())
        self.worker.stdin.flush()

    def receive(self):
        return json.loads(self.worker.stdout.readline())

    def test_a_request_does_what_the_command_does_and_a_failure_is_its_own(self):
        self.write_samples({"a é.spv": 1})
        self.write("bad.spv", samples.NOT_A_MODULE)
        answers = self.serve(work("bad.spv", "-o", "no.spv"), work("--nonsense"), work("--version"),
                             work("a é.spv", "-o", "worker.spv"), flags=["-O"])
        self.assertEqual([(each["exitCode"], each["requestId"]) for each in answers], [(1, 0), (2, 0), (0, 0), (0, 0)])
        self.assertEqual(answers[0]["output"], self.spvopt("-O", "bad.spv", "-o", "no.spv", status=1).stderr.decode())
        self.assertEqual(answers[2]["output"], self.spvopt("--version").stdout.decode())
        self.assertEqual(answers[3]["output"], "")

        self.write("params", "-O\na é.spv\n-o\none shot.spv\n".encode())
        self.spvopt("--flagfile=params")
        self.assertEqual(self.read("worker.spv"), self.read("one shot.spv"))

    def test_multiplexed_requests_work_in_their_sandboxes(self):
        ids = range(1, 13)
        self.write_samples({f"box{id}/in.spv": id for id in ids})
        answers = self.serve(*(work("-O", "in.spv", "-o", "out.spv", requestId=id, sandboxDir=f"box{id}", verbosity=10)
                               for id in [*ids, 99]))
        by_id = {each["requestId"]: each for each in answers}
        self.assertEqual({id: each["exitCode"] for id, each in by_id.items()}, {id: 0 for id in ids} | {99: 2})
        self.assertIn("cannot start the job in box99", by_id[99]["output"])
        self.assertEqual([samples.tag_of(self.read(f"box{id}/out.spv")) for id in ids], list(ids))

    def test_requests_need_not_be_lines(self):
        self.write_samples({'}"{\\.spv': 1})
        text = json.dumps(work("validate", '}"{\\.spv', request_id="7"), indent=2).encode()
        self.start()
        for split in (1, text.index(b"\\") + 1, len(text) - 1):
            # The answer to the first request shows that the start of the second has been read.
            self.send(text + text[:split])
            self.assertEqual(self.receive(), {"exitCode": 0, "output": "", "requestId": 7})
            self.send(text[split:])
            self.assertEqual(self.receive(), {"exitCode": 0, "output": "", "requestId": 7})

    def test_a_cancelled_request_is_answered_once(self):
        self.write_samples({"a.spv": 1})
        os.mkfifo(self.folder / "never.spv")
        self.start()
        for id in (0, 5):
            self.send(work("never.spv", "-o", "no.spv", requestId=id))
            with (self.folder / "never.spv").open("wb"):  # returns once the job is reading
                self.send(work("a.spv", "-o", "no.spv", requestId=0 if id else 9))  # which must wait its turn
                self.send({"requestId": 0 if id else 9, "cancel": True})
                self.assertTrue(self.receive()["wasCancelled"])
                self.send({"requestId": id, "cancel": True})
                self.assertEqual(self.receive(), {"exitCode": 0, "output": "", "requestId": id, "wasCancelled": True})
            self.send({"requestId": id, "cancel": True})
        self.send(work("a.spv", "-o", "b.spv", requestId=6))
        self.worker.stdin.close()
        self.assertEqual(json.loads(self.worker.stdout.read()), {"exitCode": 0, "output": "", "requestId": 6})
        self.assertEqual(self.worker.wait(tools.HANG_SECONDS), 0)
        self.assertFalse((self.folder / "no.spv").exists())

    def test_a_bad_request_with_an_id_is_answered(self):
        answers = self.serve({"requestId": 1, "arguments": "-O"}, work(7, requestId=2), work("--version", requestId=3))
        self.assertEqual([each["exitCode"] for each in answers], [2, 2, 0])
        self.assertIn("arguments must be an array", answers[0]["output"])

    def test_a_stream_that_cannot_be_followed_ends_the_worker(self):
        for text, cause in [(b"\x12\x0a\x02-O", "requires-worker-protocol"), (b'{"arguments":[', "ends inside"),
                            (b'{"a":"\n', "at byte"), (b'{"requestId":-1}', "requestId")]:
            with self.subTest(text):
                self.assertEqual(len(self.serve(work("--version"), text, status=2)), 1)
                self.assertIn(cause, self.log)
