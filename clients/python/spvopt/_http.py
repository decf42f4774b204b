"""One POST for each request, on several connections at once, so that a proxy can spread a batch over a farm."""

from __future__ import annotations

import http.client
import json
import queue
import socket
import threading

from ._endpoint import CONNECT_SECONDS, Endpoint
from ._errors import Busy, Error, LimitPassed, Unauthorized, Unreachable, Unusable
from ._results import Json

MOST_CONNECTIONS = 32
# For answers without a JSON-RPC body, as a proxy gives.
STATUS_ERRORS = {401: Unauthorized, 403: Unauthorized, 408: Unreachable, 413: LimitPassed, 429: Busy}


class Http:
    """It has Stream's methods. A POST that fails is received as a reply whose `failure` is the exception."""

    def __init__(self, endpoint: Endpoint, timeout: float | None) -> None:
        self._endpoint = endpoint
        self._timeout = timeout
        self._headers = {"Content-Type": "application/json"}
        if endpoint.token:
            self._headers["Authorization"] = f"Bearer {endpoint.token}"
        self._requests: queue.SimpleQueue[tuple[int, bytes] | None] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[Json] = queue.SimpleQueue()
        self._threads = 0
        self._unanswered = 0
        self._closed = False

    def send(self, id: int, message: bytes) -> None:
        self._requests.put((id, message))
        self._unanswered += 1
        if self._threads < min(self._unanswered, MOST_CONNECTIONS):
            self._threads += 1
            # An executor's threads would make the interpreter wait for a hung POST before it exits.
            threading.Thread(target=self._serve, name="spvopt-http", daemon=True).start()

    def receive(self, seconds: float | None) -> Json:
        try:
            reply = self._replies.get(timeout=None if seconds is None else max(seconds, 0))
        except queue.Empty:
            return None
        self._unanswered -= 1
        return reply

    def is_lost(self) -> bool:
        return False

    def close(self) -> None:
        self._closed = True
        for _ in range(self._threads):
            self._requests.put(None)

    def _serve(self) -> None:
        place, port, tls = self._endpoint.place, self._endpoint.port, self._endpoint.tls
        connection = (http.client.HTTPSConnection(place, port, timeout=CONNECT_SECONDS, context=tls) if tls
                      else http.client.HTTPConnection(place, port, timeout=CONNECT_SECONDS))
        while (request := self._requests.get()) and not self._closed:
            id, message = request
            try:
                self._replies.put(self._post(connection, message) | {"id": id})
            except Error as failure:
                self._replies.put({"id": id, "failure": failure})
        connection.close()

    def _post(self, connection: http.client.HTTPConnection, message: bytes) -> Json:
        was_open = connection.sock is not None
        try:
            if not was_open:
                connection.connect()
                connection.sock.settimeout(self._timeout)
            connection.request("POST", "/rpc", message, self._headers)
            response = connection.getresponse()
            return self._decode(response, response.read())
        except (OSError, http.client.HTTPException) as cause:
            connection.close()
            if type(cause) is http.client.BadStatusLine:  # its subclass means a hang-up
                raise Unusable(f"{self._endpoint.text} does not speak HTTP; check the address's scheme") from None
            if was_open and not isinstance(cause, socket.timeout):
                return self._post(connection, message)  # the other end may close an idle connection at any time
            raise self._endpoint.failure(cause) from None

    def _decode(self, response: http.client.HTTPResponse, body: bytes) -> Json:
        try:
            reply = json.loads(body)
        except ValueError:
            reply = None
        if isinstance(reply, dict) and "jsonrpc" in reply:
            return reply
        pause = response.getheader("Retry-After", "")
        kind = Unreachable if response.status >= 500 else STATUS_ERRORS.get(response.status, Unusable)
        advice = "; check the address" if kind is Unusable else ""
        raise kind(f"{self._endpoint.text} answered with HTTP status {response.status}, and no JSON-RPC{advice}",
                   {"retryAfterMs": int(pause) * 1000} if pause.isdecimal() else None)
