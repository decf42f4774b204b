"""A batch through HAProxy, as deploy/haproxy.cfg sets it up, while the farm falls apart."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from support import samples, tools
from support.daemon import Client, ScratchTest, wait_until
from support.shader import Shader

sys.path.append(str(tools.ROOT / "deploy"))
from farm import Farm  # noqa: E402

JOB_COUNT = 240
HELD_JOB = 160


class FarmTest(ScratchTest):
    def setUp(self):
        super().setUp()
        tools.tool("redis-server")
        (self.folder / "farm").mkdir()
        self.farm = Farm(self.folder / "farm")
        self.addCleanup(self.farm.stop)
        self.farm.start(tools.built("spvoptd"), workers=1)
        self.remotely = [f"--connect={self.farm.address}", f"--token-file={self.farm.token_file}"]

    def spvopt(self, *arguments):
        return tools.run(tools.built("spvopt"), *arguments, cwd=self.folder, env={"SPVOPT_SERVER": ""})

    def status_of(self, daemon):
        client = Client(self.farm.socket_of(daemon), headers=False)
        try:
            return client.status()
        finally:
            client.close()

    def keys_in_redis(self):
        return int(tools.run(tools.tool("redis-cli"), "-s", self.farm.redis_socket, "dbsize").stdout)

    def write_permutations(self, name, held_input):
        jobs = [{"input": held_input if number == HELD_JOB else "uber.spv", "output": f"{name}/{number}.spv",
                 "specConstants": {"0": 1 + number % 7, "1": number, "2": number % 2 == 0},
                 "debugInfo": ["keep", "strip", "split"][number % 3]} for number in range(JOB_COUNT)]
        (self.folder / f"{name}.jsonl").write_text("".join(json.dumps(job) + "\n" for job in jobs))

    def outputs(self, name):
        return {path.name: path.read_bytes() for path in (self.folder / name).iterdir()}

    def kill(self, name):
        self.farm.processes[name].kill()
        self.farm.processes[name].wait()

    def test_every_output_arrives_though_a_daemon_and_then_redis_are_killed(self):
        module = Shader(tools.TESTS / "cases/spec-constants-stay-open.comp").build(debug_info=True)
        (self.folder / "uber.spv").write_bytes(module)
        self.write_permutations("local", "uber.spv")
        self.spvopt("-O", "--jobs=local.jsonl")

        # The frozen worker holds a job until its daemon is killed, and the pipe holds the batch until Redis is.
        os.mkfifo(self.folder / "pipe")
        self.write_permutations("remote", "pipe")
        wait_until(lambda: self.status_of("daemon2")["workers"]["pids"])
        os.kill(self.status_of("daemon2")["workers"]["pids"][0], signal.SIGSTOP)
        batch = subprocess.Popen([tools.built("spvopt"), *self.remotely, "-O", "-j16", "--jobs=remote.jsonl"],
                                 cwd=self.folder, stderr=subprocess.PIPE)
        self.addCleanup(batch.kill)
        wait_until(lambda: batch.poll() is not None or self.status_of("daemon2")["jobs"]["running"] == 1)
        self.kill("daemon2")
        wait_until(lambda: batch.poll() is not None or self.keys_in_redis() > 0)
        pipe = self.await_reader(batch, self.folder / "pipe")
        self.kill("redis")
        done_with_redis = sum(self.status_of(name)["jobs"]["done"] for name in ["daemon1", "daemon3"])
        with open(pipe, "wb") as stream:
            stream.write(module)

        self.assertEqual((batch.communicate(timeout=tools.HANG_SECONDS)[1], batch.returncode), (b"", 0))
        self.assertTrue(0 < done_with_redis <= HELD_JOB)
        self.assertEqual(len(self.outputs("remote")), JOB_COUNT + JOB_COUNT // 3)
        self.assertTrue(self.outputs("remote") == self.outputs("local"))

    def await_reader(self, batch, path):
        opened = []

        def try_to_open():
            self.assertIsNone(batch.poll())
            try:
                opened.append(os.open(path, os.O_WRONLY | os.O_NONBLOCK))
            except OSError:
                pass
            return opened

        wait_until(try_to_open)
        os.set_blocking(opened[0], True)
        return opened[0]

    def test_clients_share_the_farm_and_its_cache_and_outlast_a_drain(self):
        (self.folder / "in").mkdir()
        for tag in range(1, 61):
            (self.folder / f"in/{tag}.spv").write_bytes(samples.module(tag))
        self.spvopt("-O", "in", "-o", "local/")
        self.spvopt(*self.remotely, "-O", "in", "-o", "first/")
        self.assertTrue(all(self.status_of(f"daemon{number}")["jobs"]["done"] for number in [1, 2, 3]))
        wait_until(lambda: self.keys_in_redis() == 60)

        with ThreadPoolExecutor() as pool:
            runs = [pool.submit(self.spvopt, *self.remotely, "-O", "--json", "in", "-o", f"{name}/") for name in "abc"]
            self.farm.processes["daemon1"].terminate()
        for name, run in zip("abc", runs):
            self.assertTrue(self.outputs(name) == self.outputs("local"))
            self.assertTrue(any(json.loads(line)["cached"] for line in run.result().stdout.splitlines()))
