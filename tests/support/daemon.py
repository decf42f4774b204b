"""Starts spvoptd in a scratch folder, and talks to it as an outside client would."""

from __future__ import annotations

import base64
import functools
import http.client
import json
import os
import re
import signal
import socket
import ssl
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import urlsplit

from support import tools

Json = Any
POLL_SECONDS = 0.005
TOKEN = "a-token-for-tests-0123456789"


def request(method: str, params: Json = None, id: Json = 1) -> Json:
    return {"jsonrpc": "2.0", "id": id, "method": method} | ({} if params is None else {"params": params})


def optimize_request(module: bytes, id: Json = 1, **params: Json) -> Json:
    return request("optimize", {"module": base64.b64encode(module).decode(), **params}, id)


def notification(message: Json) -> Json:
    return {key: value for key, value in message.items() if key != "id"}


def module_of(reply: Json) -> bytes:
    return base64.b64decode(reply["result"]["module"], validate=True)


def frame(message: Json, headers: bool = False) -> bytes:
    """Bytes are framed as they are, and anything else as JSON."""
    body = message if isinstance(message, bytes) else json.dumps(message).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body) if headers else body + b"\n"


def read_frame(stream: BinaryIO, headers: bool = False) -> bytes:
    """Gives b"" at the end of the stream."""
    line = stream.readline()
    if not headers or not line:
        return line
    if not line.startswith(b"Content-Length: ") or stream.readline() != b"\r\n":
        raise AssertionError(f"not a frame's header: {line[:100]!r}")
    return stream.read(int(line.removeprefix(b"Content-Length: ")))


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + tools.HANG_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("the condition never came true")
        time.sleep(POLL_SECONDS)


@functools.cache
def certificate(names: str = "DNS:localhost,IP:127.0.0.1,IP:::1") -> tuple[bytes, bytes]:
    """A new self-signed certificate and its key, in PEM."""
    both = tools.run(tools.tool("openssl"), "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                     "-nodes", "-keyout", "-", "-subj", "/CN=spvopt test", "-addext", f"subjectAltName={names}").stdout
    start = both.index(b"-----BEGIN CERTIFICATE")
    return both[start:], both[:start]


def trusting(pem: bytes) -> ssl.SSLContext:
    return ssl.create_default_context(cadata=pem.decode())


def open_socket(address: str, context: ssl.SSLContext | None = None) -> socket.socket:
    """Connects to any kind of address. For TLS, the default is to trust `certificate()`."""
    url = urlsplit(address)
    if url.scheme == "unix":
        local = socket.socket(socket.AF_UNIX)
        local.connect(address.removeprefix("unix:"))
        local.settimeout(tools.HANG_SECONDS)
        return local
    plain = socket.create_connection((url.hostname, url.port or 0), tools.HANG_SECONDS)
    plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if url.scheme in ("tcp", "http"):
        return plain
    return (context or trusting(certificate()[0])).wrap_socket(plain, server_hostname=url.hostname)


class HttpClient(http.client.HTTPConnection):
    """Keeps to one socket, so that a test sees when the daemon closes it."""

    auto_open = 0

    def __init__(self, address: str) -> None:
        super().__init__(urlsplit(address).netloc)
        self.sock = open_socket(address)

    def fetch(self, method: str, path: str, body: Any = None, token: str | None = TOKEN,
              headers: Mapping[str, str] | None = None) -> tuple[http.client.HTTPResponse, bytes]:
        self.request(method, path, body, ({"Authorization": f"Bearer {token}"} if token else {}) | dict(headers or {}))
        response = self.getresponse()
        return response, response.read()

    def ask(self, message: Json) -> Json:
        return json.loads(self.fetch("POST", "/rpc", json.dumps(message))[1])


class Client:
    def __init__(self, address: Path | str, headers: bool, context: ssl.SSLContext | None = None) -> None:
        self.headers = headers
        self.socket = open_socket(f"unix:{address}" if isinstance(address, Path) else address, context)
        self.stream = self.socket.makefile("rb")

    def send(self, *messages: Json) -> None:
        self.socket.sendall(b"".join(frame(message, self.headers) for message in messages))

    def receive_text(self) -> bytes:
        return read_frame(self.stream, self.headers)

    def receive(self) -> Json:
        return json.loads(self.receive_text().decode("utf-8"))

    def ask(self, message: Json) -> Json:
        self.send(message)
        return self.receive()

    def status(self) -> Json:
        return self.ask(request("status"))["result"]

    def close(self) -> None:
        self.stream.close()
        self.socket.close()


class Daemon:
    """It is stopped when the test ends, and must then exit cleanly unless the test has waited for it."""

    def __init__(self, test: unittest.TestCase, log_path: Path, flags: list[str], env: Mapping[str, str],
                 launcher: Sequence[str] = ()) -> None:
        self.test = test
        self.log_path = log_path
        with log_path.open("wb") as log:
            self.process = subprocess.Popen([*launcher, tools.built("spvoptd"), *flags], stdin=subprocess.DEVNULL,
                                            stderr=log, env={**os.environ, **env})
        test.addCleanup(self._clean_up)
        listeners = max(1, sum(flag.startswith("--listen") for flag in flags))
        wait_until(lambda: len(self.addresses()) >= listeners or self.process.poll() is not None)
        test.assertIsNone(self.process.poll(), self.log())
        self.address = self.addresses()[0]
        self.path = Path(self.address.removeprefix("unix:"))

    def log(self) -> str:
        return self.log_path.read_text()

    def addresses(self) -> list[str]:
        return re.findall(r'listening on ([^"\n]+)["\n]', self.log())

    def address_of(self, scheme: str) -> str:
        return next(address for address in self.addresses() if address.startswith(f"{scheme}:"))

    def connect_as_stranger(self, scheme: str, headers: bool = False, context: ssl.SSLContext | None = None) -> Client:
        client = Client(self.address_of(scheme), headers, context)
        self.test.addCleanup(client.close)
        return client

    def connect_with_token(self, scheme: str, headers: bool = False) -> Client:
        client = self.connect_as_stranger(scheme, headers)
        self.test.assertIn("result", client.ask(request("initialize", {"token": TOKEN})))
        return client

    def connect_http(self, scheme: str = "http") -> HttpClient:
        client = HttpClient(self.address_of(scheme))
        self.test.addCleanup(client.close)
        return client

    def connect(self, headers: bool = False) -> Client:
        client = Client(self.path, headers)
        self.test.addCleanup(client.close)
        return client

    def freeze_worker(self) -> int:
        """Holds the first worker still, so that a job stays in progress until the test says otherwise."""
        client = self.connect()
        pid: int = client.status()["workers"]["pids"][0]
        client.close()
        os.kill(pid, signal.SIGSTOP)
        return pid

    def wait(self) -> int:
        return self.process.wait(tools.HANG_SECONDS)

    def _clean_up(self) -> None:
        if self.process.returncode is not None:
            return
        try:
            self.process.terminate()
            self.test.assertEqual(self.wait(), 0, self.log())
            self.test.assertNotRegex(self.log(), "Sanitizer|runtime error")  # a worker's report would end up here
        finally:
            self.process.kill()


class ScratchTest(unittest.TestCase):
    """Gives each test a folder of its own."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="spvopt-")))
        self.daemons_started = 0

    def start_daemon(self, *flags: str, workers: int = 1, env: Mapping[str, str] | None = None,
                     listen: bool = True, launcher: Sequence[str] = ()) -> Daemon:
        self.daemons_started += 1
        address = [f"--listen=unix:{self.folder}/daemon.sock"] if listen else []
        return Daemon(self, self.folder / f"daemon-{self.daemons_started}.log",
                      [*address, f"--workers={workers}", *flags], env or {}, launcher)

    def start_network_daemon(self, schemes: str, *flags: str, workers: int = 1,
                             env: Mapping[str, str] | None = None) -> Daemon:
        """It has a Unix socket, and a free loopback port for each scheme. See `token`, `cert.pem` and `key.pem`."""
        (self.folder / "token").write_text(TOKEN + "\n")
        network = [f"--token-file={self.folder}/token", *(f"--listen={name}://127.0.0.1:0" for name in schemes.split())]
        if {"tls", "https"} & set(schemes.split()):
            for name, pem in zip(["cert", "key"], certificate()):
                (self.folder / f"{name}.pem").write_bytes(pem)
                network.append(f"--tls-{name}={self.folder}/{name}.pem")
        return self.start_daemon(*network, *flags, workers=workers, env=env)

    def assert_error(self, reply: Json, code: int, mentions: str = "") -> None:
        self.assertEqual(sorted(reply), ["error", "id", "jsonrpc"])
        self.assertEqual(reply["error"]["code"], code, reply["error"])
        self.assertIn(mentions, reply["error"]["message"])
