"""A daemon, or a proxy before one, that misbehaves to order."""

from __future__ import annotations

import itertools
import json
import socketserver
import threading
import time
import unittest
from collections.abc import Callable, Sequence
from http.client import parse_headers
from typing import Any

from support.daemon import frame

# Members for the reply; a proxy's status with no JSON-RPC; bytes to send before hanging up; or one of the two below.
Step = Any
HANG_UP, SILENCE = "hang up", "silence"


def error(code: int, message: str = "as scripted", **data: object) -> Step:
    return {"error": {"code": code, "message": message, "data": data}}


def greeting(build: str = "b1", protocol: int = 1, max_message_bytes: int = 1 << 20) -> Step:
    return {"result": {"protocol": protocol, "buildId": build, "limits": {"maxMessageBytes": max_message_bytes}}}


def echo(params: dict[str, Any]) -> Step:
    return {"result": {"module": params.get("module"), "codeHash": "0" * 64, "diagnostics": [], "stats": {},
                       "cached": True, "buildId": params.get("buildId", "b1")}}


BUSY = error(-32012, "busy", retryAfterMs=1)
BAD_TOKEN = error(-32013, "the token is wrong")
WORKER_DIED = error(-32014, "the worker died")
WRONG_BUILD = error(-32015, "another build")


class MockDaemon:
    """`script` maps the count of jobs so far to a step. Where it has none, the job's own module is sent back.

    `greetings` answer each `initialize`, and the last one stays. Over HTTP, `ending` says how a response ends: by its
    "length", by "chunks", by the connection's "close", or by a length and then a close that is "announced" or "idle".
    """

    def __init__(self, test: unittest.TestCase, scheme: str, script: Callable[[int], Step],
                 greetings: Sequence[Step] = (greeting(),), ending: str = "length") -> None:
        self.jobs: list[dict[str, Any]] = []
        self.arrivals: list[float] = []
        self._script = script
        self._greetings = itertools.chain(greetings, itertools.repeat(greetings[-1]))
        self._ending = ending
        self._lock = threading.Lock()
        serve = self._serve_post if scheme == "http" else self._serve_message

        class Handler(socketserver.StreamRequestHandler):
            disable_nagle_algorithm = True

            def handle(self) -> None:
                try:
                    while (line := self.rfile.readline()) and serve(line, self):
                        pass
                except ConnectionError:
                    pass  # a client hangs up when it pleases

        class Server(socketserver.ThreadingTCPServer):
            daemon_threads = True
            request_queue_size = 64

        server = test.enterContext(Server(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.005]).start()
        test.addCleanup(server.shutdown)
        self.address = f"{scheme}://127.0.0.1:{server.server_address[1]}"

    def _answer(self, text: bytes) -> Step:
        request = json.loads(text)
        with self._lock:
            if request["method"] == "initialize":
                step = next(self._greetings)
            else:
                self.jobs.append(request["params"])
                self.arrivals.append(time.monotonic())
                step = self._script(len(self.jobs)) or echo(request["params"])
        return {"jsonrpc": "2.0", "id": request["id"], **step} if isinstance(step, dict) else step

    def _serve_message(self, line: bytes, peer: socketserver.StreamRequestHandler) -> bool:
        has_headers = not line.startswith(b"{")
        if has_headers:
            peer.rfile.readline()
            line = peer.rfile.read(int(line.removeprefix(b"Content-Length: ")))
        step = self._answer(line)
        if isinstance(step, (dict, bytes)):
            peer.wfile.write(frame(step, has_headers) if isinstance(step, dict) else step)
        return isinstance(step, dict) or step == SILENCE

    def _serve_post(self, _: bytes, peer: socketserver.StreamRequestHandler) -> bool:
        headers = parse_headers(peer.rfile)  # type: ignore[arg-type]
        step = self._answer(peer.rfile.read(int(headers["Content-Length"])))
        if isinstance(step, int):
            step = b"HTTP/1.1 %d No\r\nConnection: close\r\n\r\n<html>" % step
        if isinstance(step, bytes):
            peer.wfile.write(step)
        if not isinstance(step, dict):
            return bool(step == SILENCE)
        body = json.dumps(step).encode()
        rest = {"chunks": b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n" % (len(body), body),
                "announced": b"Connection: close\r\n" + frame(body, headers=True),
                "close": b"\r\n" + body}.get(self._ending, frame(body, headers=True))
        peer.wfile.write(b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\n" + rest)
        return self._ending in ("length", "chunks")
