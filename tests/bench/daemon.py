#!/usr/bin/env python3
"""Measures the daemon: whether it stays flat, its round trip, its throughput, and what makes an editor wait."""

from __future__ import annotations

import argparse
import base64
import contextlib
import itertools
import json
import multiprocessing
import random
import re
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

sys.path.insert(1, str(Path(__file__).resolve().parents[1]))

from costs import Figure
from scaling import build_workload
from support import samples, shader, tools
from support.daemon import TOKEN, Client, certificate, frame, optimize_request, request, wait_until

WINDOW = 64  # requests that a pipelining client keeps open
CHECKPOINTS = 5
NO_CACHE = "--cache-bytes=0"
HEADER_BYTES = 12  # up to the generator's number, and a whole number of base64 groups
TURNS = 5  # of a batch on each side, and of each large message
SAMPLES = 1000
LONG_JOB_SECONDS = 0.1
LARGE_MESSAGE_BYTES = 64 << 20
PROBE_PAUSE_SECONDS = 0.0005
FORK = multiprocessing.get_context("fork")


class Variants:
    """Copies of a module that differ in the generator's number alone, so that no cache can take one for another."""

    def __init__(self, module: bytes, **params: object) -> None:
        self.original = module
        self.before, _, self.after = frame(optimize_request(module, **params)).partition(
            base64.b64encode(module[:HEADER_BYTES]))

    def header(self, number: int) -> bytes:
        return self.original[:HEADER_BYTES - 4] + struct.pack("<I", number)

    def module(self, number: int) -> bytes:
        return self.header(number) + self.original[HEADER_BYTES:]

    def request(self, number: int) -> bytes:
        return self.before + base64.b64encode(self.header(number)) + self.after


def receive_result(client: Client) -> None:
    """Parses nothing, to keep this program's own time out of the figures."""
    reply = client.receive_text()
    if b'"result":' not in reply[:64]:
        raise SystemExit(f"the daemon answered {reply[:300]!r}")


def round_trip(client: Client, message: bytes) -> float:
    start = time.perf_counter()
    client.socket.sendall(message)
    receive_result(client)
    return time.perf_counter() - start


def seconds_to_run(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def flood(path: Path, job: Variants, workers: int) -> NoReturn:
    """Keeps each worker busy, with as many jobs again waiting."""
    client = Client(path, headers=False)
    numbers = itertools.count()
    for number in itertools.islice(numbers, 2 * workers + 1):
        client.socket.sendall(job.request(number))
    while True:
        receive_result(client)
        client.socket.sendall(job.request(next(numbers)))


def send_large(address: str, message: bytes) -> None:
    """Reads the reply, and any notification, without keeping it, to leave the CPUs to the daemon."""
    client = Client(address, headers=False)
    client.ask(request("initialize", {"token": TOKEN}))
    client.ask(request("subscribe", {"pattern": "*"}))
    client.socket.sendall(message)
    for _ in range(2 if message.endswith(b'"publish": true}}\n') else 1):
        piece = client.stream.readline(1 << 16)
        if not re.search(rb'"result":|"ok":true', piece[:200]):
            raise SystemExit(f"the daemon answered {piece[:300]!r}")
        while piece and not piece.endswith(b"\n"):
            piece = client.stream.readline(1 << 16)


def large_messages(size: int) -> Iterator[tuple[str, str, bytes]]:
    """A description, the scheme to send it by, and the message."""
    module = samples.module(source_bytes=size * 3 // 4)
    yield "a module", "unix", frame(optimize_request(module))
    yield "a module over TLS", "tls", frame(optimize_request(module))
    yield "a published module", "unix", frame(optimize_request(module, name="large", publish=True))
    part = Variants(samples.module(source_bytes=size * 3 // 4 // 1024))
    yield "a batch of 1,024", "unix", b"[%s]\n" % b",".join(part.request(number).rstrip() for number in range(1024))
    numbers = b"[%s0]" % (b"0," * (size // 2))
    yield "an array of numbers", "unix", frame(request("initialize", {"client": []})).replace(b"[]", numbers)


@dataclass
class Bench:
    folder: Path
    workers: int
    modules: list[bytes]  # the smallest first

    @property
    def path(self) -> Path:
        return self.folder / "socket"

    def connect(self) -> contextlib.closing[Client]:
        return contextlib.closing(Client(self.path, headers=False))

    @contextlib.contextmanager
    def daemon(self, *flags: str) -> Iterator[Client]:
        log = self.folder / "log"
        with log.open("wb") as stderr, subprocess.Popen(
                [tools.built("spvoptd"), f"--listen=unix:{self.path}", f"--workers={self.workers}", *flags],
                stderr=stderr) as process:
            try:
                wait_until(lambda: "listening on" in log.read_text() or process.poll() is not None)
                with self.connect() as client:
                    yield client
            finally:
                process.terminate()

    def churn(self, numbers: range) -> None:
        """One short-lived client: new modules, repeated ones, a publication and a rejection."""
        job = Variants(self.modules[0])
        messages = [job.request(number - number % 2 if number % 8 < 2 else number) for number in numbers[2:]]
        messages.append(frame(optimize_request(job.module(numbers[0]), name=str(numbers[0] % 5), publish=True)))
        messages.append(frame(optimize_request(b"not a module")))
        with self.connect() as client:
            client.socket.sendall(b"".join(messages))
            rejected = sum(b'"error":' in client.receive_text()[:64] for _ in messages)
        if rejected != 1:
            raise SystemExit(f"{rejected} requests failed where one should")

    def flatness(self, count: int) -> None:
        print(f"Over {count:,} requests, {WINDOW} to a connection, with a cache of 8 MiB")
        print(f"{'requests':>12} {'daemon MB':>10} {'workers MB':>11} {'descriptors':>12}")
        with self.daemon("--cache-bytes=8MiB") as observer:
            sent = 0
            for checkpoint in range(1, CHECKPOINTS + 1):
                while sent < count * checkpoint // CHECKPOINTS:
                    self.churn(range(sent, sent + WINDOW))
                    sent += WINDOW
                wait_until(lambda: observer.status()["connections"] == 1)
                status = observer.status()
                processes = [Path(f"/proc/{pid}") for pid in [status["pid"], *status["workers"]["pids"]]]
                own, *workers = (int((process / "status").read_text().partition("VmRSS:")[2].split()[0]) * 1024 / 1e6
                                 for process in processes)
                descriptors = sum(len(list((process / "fd").iterdir())) for process in processes)
                print(f"{sent:>12,} {own:>10.1f} {sum(workers):>11.1f} {descriptors:>12}")

    def latency(self, count: int) -> None:
        job = Variants(self.modules[0])
        source = self.folder / "small.spv"
        source.write_bytes(job.original)
        spawned = statistics.median(seconds_to_run(tools.tool("spirv-opt"), "-O", source, "-o", self.folder / "out.spv")
                                    for _ in range(count // 20 + 1))
        with self.daemon() as client:
            ours = statistics.median(round_trip(client, job.request(number)) for number in range(count))
        print(f"Uncached round trip of {len(job.original):,} bytes, median: {ours * 1e3:.3f} ms; spawning "
              f"spirv-opt -O: {spawned * 1e3:.2f} ms. {spawned / ours:.1f} times as fast "
              f"(goal 10: {verdict(spawned >= 10 * ours)})")

    def throughput(self, count: int) -> Figure:
        inputs = self.folder / "inputs"
        inputs.mkdir()
        for number, job in zip(range(count), itertools.cycle(map(Variants, self.modules))):
            (inputs / f"{number}.spv").write_bytes(job.module(number))

        def rate(*flags: str) -> float:
            return count / seconds_to_run(tools.built("spvopt"), *flags, "-O", inputs, "-o", f"{self.folder}/outputs/")

        with self.daemon(NO_CACHE):
            turns = [(rate("-j", str(self.workers)), rate(f"--connect=unix:{self.path}")) for _ in range(TURNS)]
        local, remote = (statistics.median(turn[side] for turn in turns) for side in (0, 1))
        print(f"Batch of {count:,} uncached modules: {remote:,.0f} a second through the daemon, {local:,.0f} in "
              "process")
        return Figure("A batch through the daemon, against in process", f"{remote / local:.0%}", "75%",
                      remote >= 0.75 * local)

    def long_job(self, client: Client, least_seconds: float) -> tuple[Variants, float]:
        """A generated shader that takes a worker at least that long, and how long it takes."""
        for n in (25 << doublings for doublings in itertools.count()):
            job = Variants(build_workload("calls", n, self.folder).read_bytes())
            before = client.status()["workers"]["busyMs"]
            for number in range(3):
                round_trip(client, job.request(number))
            seconds = (client.status()["workers"]["busyMs"] - before) / 3000
            if seconds >= least_seconds:
                break
        return job, seconds

    def interactivity(self, count: int, job_seconds: float) -> Figure:
        edit = Variants(self.modules[0], priority="interactive")
        pauses = random.Random(0)

        with self.daemon(NO_CACHE) as client:
            batch_job, job_seconds = self.long_job(client, job_seconds)

            def p99() -> float:
                waits = []
                for number in range(count):
                    time.sleep(pauses.uniform(0, 0.02))
                    waits.append(round_trip(client, edit.request(number)))
                return percentile(waits, 0.99)

            idle = p99()
            farm = FORK.Process(target=flood, args=(self.path, batch_job, self.workers))
            farm.start()
            try:
                wait_until(lambda: client.status()["jobs"]["queued"] > 0)
                before = client.status()
                loaded = p99()
                after = client.status()
            finally:
                farm.kill()
                farm.join()
        batch_jobs = after["jobs"]["done"] - before["jobs"]["done"] - count
        print(f"Interactive p99: {idle * 1e3:.2f} ms idle, {loaded * 1e3:.2f} ms among {batch_jobs:,} batch jobs of "
              f"{len(batch_job.original):,} bytes and {job_seconds * 1e3:.0f} ms")
        return Figure("An interactive request's 99th percentile, while every worker has a batch job of 100 ms or more",
                      f"{(loaded - idle) * 1e3:+.1f} ms against idle", "Within 5 ms of idle", loaded <= idle + 0.005)

    def longest_wait(self, scheme: str, message: bytes) -> float:
        """Of a client that keeps asking for `status`, while a new daemon takes the message and answers it."""
        files = {"token-file": TOKEN.encode(), "tls-cert": certificate()[0], "tls-key": certificate()[1]}
        for name, contents in files.items():
            (self.folder / name).write_bytes(contents)
        with self.daemon("--listen=tls://127.0.0.1:0", *(f"--{name}={self.folder / name}" for name in files)) as client:
            wait_until(lambda: "tls://" in (self.folder / "log").read_text())
            [address] = re.findall(rf"listening on ({scheme}:.*)", (self.folder / "log").read_text())
            sender = FORK.Process(target=send_large, args=(address, message))
            sender.start()
            waits: list[float] = []
            while not waits or sender.is_alive():
                waits.append(round_trip(client, frame(request("status"))))
                time.sleep(PROBE_PAUSE_SECONDS)
        if sender.exitcode:
            raise SystemExit("the large message failed")
        return max(waits) + PROBE_PAUSE_SECONDS

    def loop_hold(self, size: int, turns: int) -> Figure:
        holds = {name: statistics.median(self.longest_wait(scheme, message) for _ in range(turns))
                 for name, scheme, message in large_messages(size)}
        print(f"Longest wait beside a message of {size:,} bytes:",
              "; ".join(f"{name}, {seconds * 1e3:.1f} ms" for name, seconds in holds.items()))
        longest = max(holds.values())
        return Figure("The longest that one message of 64 MiB holds the event loop", f"{longest * 1e3:.0f} ms", "20 ms",
                      longest <= 0.020)

    def figures(self, count: int, is_trial: bool = False) -> list[Figure]:
        return [self.interactivity(count, 0 if is_trial else LONG_JOB_SECONDS),
                self.loop_hold(1 << 20, 1) if is_trial else self.loop_hold(LARGE_MESSAGE_BYTES, TURNS),
                self.throughput(count)]


def load_modules(folders: Sequence[Path]) -> list[bytes]:
    modules = [path.read_bytes() for folder in folders for path in folder.rglob("*.spv")] if folders else [
        source.build(debug_info=True) for source in shader.find("shaders")]
    if not modules:
        raise SystemExit("there is no *.spv in those folders")
    return sorted(modules, key=len)


def default_workers() -> int:
    reply = tools.run(tools.built("spvoptd"), "--stdio", stdin=frame(request("status"))).stdout
    return int(json.loads(reply)["result"]["workers"]["configured"])


def measure(scratch: Path) -> list[Figure]:
    """The daemon's rows of the summary, on the shaders of tests/shaders."""
    return Bench(scratch, default_workers(), load_modules([])).figures(SAMPLES)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench --daemon", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, metavar="DIR", help="valid *.spv (default: tests/shaders)")
    parser.add_argument("--requests", type=int, default=100_000, help="for memory and descriptors")
    parser.add_argument("--samples", type=int, default=SAMPLES, help="for each of the other figures")
    parser.add_argument("--workers", type=int, help="default: the daemon's")
    parser.add_argument("--trial", action="store_true", help="use small jobs and messages, only to see that it runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="spvopt-") as folder:
        bench = Bench(Path(folder), arguments.workers or default_workers(), load_modules(arguments.folders))
        print(f"{bench.workers} workers; {len(bench.modules)} modules of {len(bench.modules[0]):,} to "
              f"{len(bench.modules[-1]):,} bytes. The smallest is the editor's.\n")
        bench.flatness(arguments.requests)
        print()
        bench.latency(arguments.samples)
        figures = bench.figures(arguments.samples, arguments.trial)
    if not arguments.trial:
        print("\n| Measure | spvopt | Target |\n| --- | --- | --- |")
        for figure in figures:
            print(f"| {figure.measure} | {figure.value} | {figure.target}{'' if figure.is_met else ': **missed**'} |")


if __name__ == "__main__":
    main()
