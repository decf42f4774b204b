"""Bytes to and from a daemon, without blocking."""

from __future__ import annotations

import selectors
import socket
from typing import Protocol


class Link(Protocol):
    """`send` and `recv` behave as a non-blocking socket's do."""

    def send(self, data: memoryview) -> int: ...

    def recv(self, size: int) -> bytes: ...

    def wait(self, seconds: float | None, has_unsent: bool) -> None:
        """Returns once `recv` can go on, or with `has_unsent` once `send` can."""

    def close(self) -> None: ...


class SocketLink:
    def __init__(self, peer: socket.socket) -> None:
        peer.setblocking(False)
        self._socket = peer
        self._selector = selectors.DefaultSelector()
        self._selector.register(peer, selectors.EVENT_READ)

    def send(self, data: memoryview) -> int:
        return self._socket.send(data)

    def recv(self, size: int) -> bytes:
        return self._socket.recv(size)

    def wait(self, seconds: float | None, has_unsent: bool) -> None:
        self._selector.modify(self._socket, selectors.EVENT_READ | (selectors.EVENT_WRITE if has_unsent else 0))
        self._selector.select(seconds)

    def close(self) -> None:
        self._selector.close()
        self._socket.close()
