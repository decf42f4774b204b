#!/usr/bin/env python3
"""Runs a farm on loopback: HAProxy with haproxy.cfg, Redis, and three daemons. `./dev farm` and the tests use it."""

from __future__ import annotations

import argparse
import os
import re
import secrets
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

CONFIGURATION = Path(__file__).with_name("haproxy.cfg")
DAEMON_COUNT = 3
START_SECONDS = 120
T = TypeVar("T")


class FarmError(Exception):
    pass


def find_program(name: str) -> str:
    path = shutil.which(name, path=os.environ.get("PATH", os.defpath) + os.pathsep + "/usr/sbin")
    if path is None:
        raise FarmError(f"{name} is not installed")
    return path


class Farm:
    """Its logs, sockets and token are in `folder`. Call stop() whether or not start() succeeds."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.token_file = folder / "token"
        self.redis_socket = folder / "redis.sock"
        self.address = ""
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, spvoptd: Path, workers: int, port: int = 0) -> None:
        self.token_file.write_text(secrets.token_hex(32) + "\n")
        self._launch("redis", [find_program("redis-server"), "--port", "0", "--unixsocket", str(self.redis_socket),
                               "--save", "", "--maxmemory", "256mb", "--maxmemory-policy", "allkeys-lru"])
        self._await("redis", self.redis_socket.exists)
        names = [f"daemon{number + 1}" for number in range(DAEMON_COUNT)]
        for name in names:
            self._launch(name, [str(spvoptd), "--listen=http://127.0.0.1:0", f"--listen=unix:{self.socket_of(name)}",
                                f"--workers={workers}", f"--token-file={self.token_file}",
                                f"--redis=unix:{self.redis_socket}"])
        self._start_proxy(port, [f"server {name} {self._place_of(name)} maxconn {2 * workers}" for name in names])

    def socket_of(self, daemon: str) -> Path:
        return self.folder / f"{daemon}.sock"

    def log_of(self, name: str) -> str:
        return (self.folder / f"{name}.log").read_text(errors="replace")

    def stop(self) -> None:
        for process in reversed(self.processes.values()):
            process.terminate()
            process.wait()

    def _launch(self, name: str, command: list[str], inherited: Sequence[int] = ()) -> None:
        with (self.folder / f"{name}.log").open("wb") as log:
            self.processes[name] = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                                                    cwd=self.folder, pass_fds=inherited)

    def _await(self, name: str, look: Callable[[], T | None]) -> T:
        deadline = time.monotonic() + START_SECONDS
        while not (found := look()):
            if self.processes[name].poll() is not None or time.monotonic() > deadline:
                raise FarmError(f"{name} did not start:\n{self.log_of(name)}")
            time.sleep(0.01)
        return found

    def _place_of(self, name: str) -> str:
        self._await(name, lambda: "listening on unix:" in self.log_of(name))
        return self._await(name, lambda: re.search(r"listening on http://(\S+)\s", self.log_of(name)))[1]

    def _start_proxy(self, port: int, servers: list[str]) -> None:
        # HAProxy is handed a socket that is already bound, so that nothing can take the port first.
        with socket.create_server(("127.0.0.1", port), backlog=1024) as listener:
            text = re.sub(r"(?m)^( *)bind .*", rf"\1bind fd@{listener.fileno()}", CONFIGURATION.read_text())
            text = re.sub(r"(?m)^ *server .*\n", "", text) + "".join(f"    {line}\n" for line in servers)
            (self.folder / "haproxy.cfg").write_text(text)
            # A small limit on connections suits any limit on descriptors.
            self._launch("haproxy", [find_program("haproxy"), "-db", "-n", "400", "-f", "haproxy.cfg"],
                         [listener.fileno()])
            place = listener.getsockname()
        self.address = f"http://{place[0]}:{place[1]}"
        self._await("haproxy", lambda: is_healthy(place))


def is_healthy(place: tuple[str, int]) -> bool:
    try:
        with socket.create_connection(place, START_SECONDS) as connection:
            connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: farm\r\nConnection: close\r\n\r\n")
            return connection.recv(1024).startswith(b"HTTP/1.1 200")
    except OSError:
        return False


def describe(farm: Farm, build: Path) -> None:
    print(f"The farm is at {farm.address}, and its logs are in {farm.folder}. In another terminal:\n")
    print(f"  export SPVOPT_SERVER={farm.address} SPVOPT_TOKEN=$(cat {shlex.quote(str(farm.token_file))})")
    print(f"  {shlex.quote(str(build / 'spvopt'))} status")
    print(f"  {shlex.quote(str(build / 'spvopt'))} -O shaders/ -o optimized/\n")
    print("Process ids:", ", ".join(f"{name} {process.pid}" for name, process in farm.processes.items()))
    print("Ctrl-C stops it.", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev farm", description=__doc__)
    parser.add_argument("--port", type=int, default=0, help="HAProxy's port (default: a free one)")
    parser.add_argument("--workers", type=int, default=max(1, (os.cpu_count() or 1) // DAEMON_COUNT),
                        help="for each daemon (default: a third of the CPUs)")
    arguments = parser.parse_args()
    build = Path(os.environ.get("SPVOPT_BUILD_DIR", CONFIGURATION.parents[1] / "build")).resolve()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="spvopt-farm-") as folder:
        farm = Farm(Path(folder))
        try:
            farm.start(build / "spvoptd", arguments.workers, arguments.port)
            describe(farm, build)
            farm.processes["haproxy"].wait()
            raise FarmError(f"haproxy stopped:\n{farm.log_of('haproxy')}")
        except (FarmError, OSError, OverflowError) as error:
            print(f"farm: {error}", file=sys.stderr)
            return 1
        except KeyboardInterrupt:
            return 0
        finally:
            farm.stop()


if __name__ == "__main__":
    sys.exit(main())
