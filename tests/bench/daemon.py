#!/usr/bin/env python3
"""Measures the daemon: whether it stays flat, its round trip, its throughput, and an editor's wait under load."""

from __future__ import annotations

import argparse
import base64
import contextlib
import itertools
import json
import multiprocessing
import random
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

sys.path.insert(1, str(Path(__file__).resolve().parents[1]))

from support import shader, tools
from support.daemon import Client, frame, optimize_request, request, wait_until

WINDOW = 64  # requests that a pipelining client keeps open
WINDOW_BYTES = 16 << 20  # well under what would make the daemon stop reading
CHECKPOINTS = 5
NO_CACHE = "--cache-bytes=0"
HEADER_BYTES = 12  # up to the generator's number, and a whole number of base64 groups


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


def flood(path: Path, job: Variants) -> NoReturn:
    client = Client(path, headers=False)
    numbers = itertools.count()
    for number in itertools.islice(numbers, min(WINDOW, WINDOW_BYTES // len(job.original) + 1)):
        client.socket.sendall(job.request(number))
    while True:
        receive_result(client)
        client.socket.sendall(job.request(next(numbers)))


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

    def throughput(self, count: int) -> None:
        inputs = self.folder / "inputs"
        inputs.mkdir()
        for number, job in zip(range(count), itertools.cycle(map(Variants, self.modules))):
            (inputs / f"{number}.spv").write_bytes(job.module(number))

        def rate(*flags: str) -> float:
            command: list[str | Path] = [tools.built("spvopt"), *flags, "-O", inputs, "-o", f"{self.folder}/outputs/"]
            return count / min(seconds_to_run(*command) for _ in range(3))

        local = rate("-j", str(self.workers))
        with self.daemon(NO_CACHE):
            remote = rate(f"--connect=unix:{self.path}")
        print(f"Batch of {count:,} uncached modules: {remote:,.0f} a second through the daemon, {local:,.0f} in "
              f"process. {remote / local:.0%} (goal 50%: {verdict(2 * remote >= local)})")

    def interactivity(self, count: int) -> None:
        edit, batch_job = Variants(self.modules[0], priority="interactive"), Variants(self.modules[-1])
        pauses = random.Random(0)

        with self.daemon(NO_CACHE) as client:
            job_seconds = statistics.median(round_trip(client, batch_job.request(number)) for number in range(9))

            def p99() -> float:
                waits = []
                for number in range(count):
                    time.sleep(pauses.uniform(0, job_seconds))  # or each would come just as a batch job starts
                    waits.append(round_trip(client, edit.request(number)))
                return percentile(waits, 0.99)

            idle = p99()
            farm = multiprocessing.get_context("fork").Process(target=flood, args=(self.path, batch_job))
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
        print(f"Interactive p99: {idle * 1e3:.2f} ms idle, {loaded * 1e3:.2f} ms among {batch_jobs:,} batch jobs. One "
              f"batch job alone takes {job_seconds * 1e3:.2f} ms (goal at most that more: "
              f"{verdict(loaded <= idle + job_seconds)})")


def load_modules(folders: Sequence[Path]) -> list[bytes]:
    modules = [path.read_bytes() for folder in folders for path in folder.rglob("*.spv")] if folders else [
        source.build(debug_info=True) for source in shader.find("shaders")]
    if not modules:
        raise SystemExit("there is no *.spv in those folders")
    return sorted(modules, key=len)


def default_workers() -> int:
    reply = tools.run(tools.built("spvoptd"), "--stdio", stdin=frame(request("status"))).stdout
    return int(json.loads(reply)["result"]["workers"]["configured"])


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench --daemon", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, metavar="DIR", help="valid *.spv (default: tests/shaders)")
    parser.add_argument("--requests", type=int, default=100_000, help="for memory and descriptors")
    parser.add_argument("--samples", type=int, default=1000, help="for each of the other figures")
    parser.add_argument("--workers", type=int, help="default: the daemon's")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="spvopt-") as folder:
        bench = Bench(Path(folder), arguments.workers or default_workers(), load_modules(arguments.folders))
        print(f"{bench.workers} workers; {len(bench.modules)} modules of {len(bench.modules[0]):,} to "
              f"{len(bench.modules[-1]):,} bytes. The smallest is the editor's, and the largest the farm's.\n")
        bench.flatness(arguments.requests)
        print()
        steps: list[Callable[[int], None]] = [bench.latency, bench.throughput, bench.interactivity]
        for step in steps:
            step(arguments.samples)


if __name__ == "__main__":
    main()
