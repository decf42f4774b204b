"""Programs that keep running while a test or the benchmark edits files: `spvopt watch`, and the example engine."""

from __future__ import annotations

import contextlib
import json
import os
import queue
import signal
import subprocess
import threading
import unittest
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO

from support import tools
from support.daemon import Client, Json, request, wait_until


def environment(**more: str) -> dict[str, str]:
    """Has the tests' glslang and the built spvopt first on the path, and names no daemon."""
    path = os.pathsep.join([str(tools.BUILD_DIR), str(tools.tool("glslang").parent), os.environ["PATH"]])
    return {**os.environ, "PATH": path, "SPVOPT_SERVER": "", **more}


class Feed:
    """What a program prints, read on a thread so that a hang becomes a failure."""

    def __init__(self, stream: IO[bytes], read: Callable[[IO[bytes]], bytes]) -> None:
        self.items: queue.Queue[bytes] = queue.Queue()
        self.thread = threading.Thread(target=self._pump, args=(stream, read), daemon=True)
        self.thread.start()

    def _pump(self, stream: IO[bytes], read: Callable[[IO[bytes]], bytes]) -> None:
        with stream:
            while item := read(stream):
                self.items.put(item)
        self.items.put(b"")

    def next(self) -> bytes:
        """Gives b"" at the end."""
        return self.items.get(timeout=tools.HANG_SECONDS)


class Program:
    """It is stopped when the test ends, and must then exit cleanly unless the test has waited for it."""

    def __init__(self, test: unittest.TestCase, log_path: Path, command: list[str | Path], env: Mapping[str, str],
                 read: Callable[[IO[bytes]], bytes] = lambda stream: stream.readline()) -> None:
        self.test = test
        self.log_path = log_path
        with log_path.open("wb") as log:
            self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log,
                                            cwd=log_path.parent, env=env)
        assert self.process.stdin and self.process.stdout
        self.stdin = self.process.stdin
        self.output = Feed(self.process.stdout, read)
        test.addCleanup(self.stop)

    def log(self) -> str:
        return self.log_path.read_text()

    def read(self) -> bytes:
        item = self.output.next()
        self.test.assertTrue(item, f"it ended: {self.log()}")
        return item

    def wait(self) -> int:
        return self.process.wait(tools.HANG_SECONDS)

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        self.process.send_signal(signal.SIGSTOP)
        try:
            wait_until(lambda: "(stopped)" in Path(f"/proc/{self.process.pid}/status").read_text())
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def stop(self) -> None:
        try:
            if self.process.returncode is None:
                self.process.terminate()
                self.test.assertEqual(self.wait(), 0, self.log())
            self.test.assertNotRegex(self.log(), "Sanitizer|runtime error")
        finally:
            self.process.kill()
            self.stdin.close()


class Watch(Program):
    def __init__(self, test: unittest.TestCase, folder: Path, *flags: str, **env: str) -> None:
        super().__init__(test, folder / "watch.log", [tools.built("spvopt"), "watch", "--json", *flags],
                         environment(**env))

    def build(self) -> Json:
        return json.loads(self.read())

    def until(self, condition: Callable[[Json], object]) -> Json:
        """On a loaded machine, one save may be built twice."""
        while not condition(build := self.build()):
            pass
        return build


class Subscriber:
    def __init__(self, client: Client, pattern: str = "**", **params: str) -> None:
        self.client = client
        client.send(request("subscribe", {"pattern": pattern, **params}))

    def until(self, condition: Callable[[Json], object] = lambda change: True) -> Json:
        """The next `moduleChanged` that meets the condition."""
        while True:
            message = self.client.receive()
            if "error" in message:
                raise AssertionError(message["error"])
            if message.get("method") == "moduleChanged" and condition(message["params"]):
                return message["params"]


def overflow_notices(folder: Path) -> None:
    """Fills the queue of a paused program that watches the folder. The kernel merges repeats, so files take turns."""
    limit = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    with (folder / "one.log").open("wb", 0) as one, (folder / "two.log").open("wb", 0) as two:
        for _ in range(limit // 2 + 1):
            one.write(b".")
            two.write(b".")


def save(path: Path, contents: str | bytes) -> Path:
    """As most editors do it: by renaming a hidden file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    hidden = path.with_name(f".{path.name}.new")
    hidden.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return hidden.rename(path)
