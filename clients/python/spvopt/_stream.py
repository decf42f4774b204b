"""One message a line over a link. Reading goes on while writing, or a large batch and its replies would deadlock."""

from __future__ import annotations

import json
import socket
import ssl
import subprocess
import sys
import time
from collections import deque

from ._endpoint import CONNECT_SECONDS, LOCAL_SCHEME, Endpoint
from ._errors import Unreachable, Unusable
from ._link import Link, SocketLink
from ._results import Json

if sys.platform == "win32":
    from ._windows import connect_auto, connect_local, start_private
else:
    from ._posix import connect_auto, connect_local, start_private

CHUNK_BYTES = 1 << 18
WOULD_BLOCK = (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError)
EXIT_SECONDS = 5


def connect_over_network(endpoint: Endpoint) -> Link:
    peer = socket.create_connection((endpoint.place, endpoint.port), CONNECT_SECONDS)
    try:
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        peer.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        return SocketLink(endpoint.tls.wrap_socket(peer, server_hostname=endpoint.place) if endpoint.tls else peer)
    except OSError:
        peer.close()
        raise


class Stream:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._daemon = None
        try:
            if endpoint.scheme == "private":
                self._link, self._daemon = start_private(endpoint.place)
            elif endpoint.scheme == "auto":
                self._link = connect_auto(endpoint.place)
            elif endpoint.scheme == LOCAL_SCHEME:
                self._link = connect_local(endpoint.place)
            else:
                self._link = connect_over_network(endpoint)
        except OSError as cause:
            raise endpoint.failure(cause) from None
        self._unsent: deque[memoryview] = deque()
        self._lines: deque[bytearray] = deque()
        self._partial_line = bytearray()
        self._loss: Unreachable | None = None

    def send(self, id: int, message: bytes) -> None:
        self._unsent.append(memoryview(message + b"\n"))
        self._write()

    def receive(self, seconds: float | None) -> Json:
        """The next message, or None if none comes in time. What arrived before a loss is given before it is raised."""
        deadline = None if seconds is None else time.monotonic() + seconds
        while not self._lines:
            self._write()
            self._read()
            if self._lines:
                break
            if self._loss:
                raise self._loss
            left = None if deadline is None else deadline - time.monotonic()
            if left is not None and left <= 0:
                return None
            self._link.wait(left, bool(self._unsent))
        return self._decode(self._lines.popleft())

    def is_lost(self) -> bool:
        self._read()
        return self._loss is not None

    def close(self) -> None:
        self._link.close()
        if self._daemon:
            try:
                self._daemon.wait(EXIT_SECONDS)
            except subprocess.TimeoutExpired:
                self._daemon.kill()
                self._daemon.wait()

    def _decode(self, line: bytearray) -> Json:
        try:
            message = json.loads(line)
        except ValueError:
            message = None
        if not isinstance(message, dict) or "jsonrpc" not in message:
            raise Unusable(f"{self._endpoint.text} does not speak JSON-RPC; check the address's scheme. "
                           f"It said {bytes(line[:60])!r}")
        return message

    def _write(self) -> None:
        try:
            while self._unsent:
                rest = self._unsent[0][self._link.send(self._unsent[0][:CHUNK_BYTES]):]
                if rest:
                    self._unsent[0] = rest
                else:
                    self._unsent.popleft()
        except WOULD_BLOCK:
            pass
        except OSError:
            self._unsent.clear()  # reading will find the end, after any last words that explain it

    def _read(self) -> None:
        """Reads until it would block, because TLS may hold bytes that waiting cannot see."""
        try:
            while chunk := self._link.recv(CHUNK_BYTES):
                *ends, rest = chunk.split(b"\n")
                for end in ends:
                    self._lines.append(self._partial_line + end)
                    self._partial_line.clear()
                self._partial_line += rest
            self._loss = Unreachable(f"the daemon at {self._endpoint.text} closed the connection")
        except WOULD_BLOCK:
            pass
        except OSError as cause:
            self._loss = self._endpoint.failure(cause)
