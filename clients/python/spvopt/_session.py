"""Keeps many requests in flight, matches replies to them, and sends again what is worth another try."""

from __future__ import annotations

import itertools
import json
import time
from collections import deque
from dataclasses import dataclass

from ._endpoint import Endpoint
from ._errors import Busy, Error, LimitPassed, Unreachable, Unusable, read_error
from ._http import Http
from ._results import Json
from ._retry import delay_after, is_passing
from ._stream import Stream
from ._version import __version__

PROTOCOL_VERSION = 1
HANDSHAKE_ID = 0


def encode_request(id: int, method: str, params: Json) -> bytes:
    request = {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
    return json.dumps(request, separators=(",", ":"), allow_nan=False, default=dict).encode()


def failure_of(reply: Json) -> Error | None:
    return read_error(reply["error"]) if "error" in reply else reply.get("failure")


@dataclass
class Call:
    id: int
    message: bytes
    failures: int = 0
    refusals: int = 0
    result: Json = None
    error: Error | None = None


class Session:
    """It has no thread of its own for a stream, so work moves on only inside its methods."""

    def __init__(self, endpoint: Endpoint, timeout: float | None, retries: int) -> None:
        self.endpoint = endpoint
        self.timeout = timeout
        self.retries = retries
        self.notifications: deque[Json] = deque()
        self._transport: Stream | Http | None = None
        self._ids = itertools.count(HANDSHAKE_ID + 1)
        self._calls: dict[int, Call] = {}  # those not finished, in order of submission
        self._due: dict[int, float] = {}  # when to send each of them that is not in flight
        self._max_message_bytes = 0
        self._last_progress = 0.0

    def greeting(self) -> Json:
        """The parameters of `initialize`. HTTP has the token in a header instead."""
        token = {"token": self.endpoint.token} if self.endpoint.token and not self.endpoint.is_http else {}
        return {"client": f"spvopt-python {__version__}", **token}

    def submit(self, method: str, params: Json) -> Call:
        id = next(self._ids)
        call = Call(id, encode_request(id, method, params))
        self._last_progress = time.monotonic()
        if not self._calls and self._transport and self._transport.is_lost():
            self._disconnect()  # the daemon closed it for being idle, which is no failure
        self._calls[id] = call
        self._due[id] = 0
        if self._transport:  # so that the daemon works while the caller prepares more
            try:
                self._send_due_calls()
                while self._transport and (message := self._transport.receive(0)):
                    self._accept(message)
            except Error as error:
                self._lose_connection(error)
        return call

    def wait(self, call: Call) -> Json:
        """Gives the call's result, or raises its error."""
        self._last_progress = time.monotonic()  # the time that the caller spent elsewhere is not the daemon's
        try:
            while call.id in self._calls:
                self._step()
        finally:
            self.forget(call)
        if call.error:
            raise call.error
        return call.result

    def forget(self, call: Call) -> None:
        self._calls.pop(call.id, None)
        self._due.pop(call.id, None)

    def listen(self, seconds: float | None) -> None:
        """Waits for one message while no call is in flight. Raises Unreachable if the connection is gone."""
        if not self._transport:
            raise Unreachable(f"the connection to {self.endpoint.text} is closed")
        try:
            self._accept(self._transport.receive(seconds))
        except Unreachable:
            self._disconnect()
            raise

    def close(self) -> None:
        self._disconnect()
        for call in list(self._calls.values()):
            self._finish(call, Unreachable("the client was closed"))

    def _disconnect(self) -> None:
        if self._transport:
            self._transport.close()
        self._transport = None

    def _connect(self) -> Stream | Http:
        transport: Stream | Http = Http(self.endpoint, self.timeout) if self.endpoint.is_http else Stream(self.endpoint)
        try:
            transport.send(HANDSHAKE_ID, encode_request(HANDSHAKE_ID, "initialize", self.greeting()))
            reply = transport.receive(self.timeout)
            if reply is None:
                raise self._silence()
            if failure := failure_of(reply):
                raise failure
            if reply["result"].get("protocol") != PROTOCOL_VERSION:
                raise Unusable(f"the daemon at {self.endpoint.text} does not speak version {PROTOCOL_VERSION} of the "
                               "protocol")
            self._max_message_bytes = reply["result"]["limits"]["maxMessageBytes"]
        except BaseException:
            transport.close()
            raise
        return transport

    def _silence(self) -> Unusable:
        return Unusable(f"the daemon at {self.endpoint.text} gave no answer in {self.timeout} seconds")

    def _patience_left(self) -> float | None:
        return None if self.timeout is None else self._last_progress + self.timeout - time.monotonic()

    def _step(self) -> None:
        try:
            if self._send_due_calls():
                return
            until_due = min(self._due.values()) - time.monotonic() if self._due else None
            if not self._transport or len(self._due) == len(self._calls):
                time.sleep(max(until_due or 0, 0))
                return
            patience = self._patience_left()
            message = self._transport.receive(min((t for t in (until_due, patience) if t is not None), default=None))
            if message is None and patience is not None and patience <= 0:
                raise self._silence()
            self._accept(message)
        except Error as error:
            self._lose_connection(error)

    def _lose_connection(self, error: Error) -> None:
        self._disconnect()
        calls = list(self._calls.values())
        # One moment for all, so that they go out again in their order.
        due = time.monotonic() + delay_after(error, max((call.failures for call in calls), default=0) + 1)
        for call in calls:
            self._fail(call, error, due)

    def _send_due_calls(self) -> bool:
        now = time.monotonic()
        ids = sorted(id for id, due in self._due.items() if due <= now)
        for id in ids:
            if not self._transport:
                self._transport = self._connect()
            call = self._calls[id]
            del self._due[id]
            if len(call.message) <= self._max_message_bytes:
                self._transport.send(id, call.message)
            else:  # the daemon's own refusal could not say which request it meant
                self._finish(call, LimitPassed(
                    f"the request has {len(call.message)} bytes, and the daemon takes {self._max_message_bytes}",
                    {"limit": "maxMessageBytes", "value": self._max_message_bytes}))
        return bool(ids)

    def _accept(self, message: Json) -> None:
        if message is None:
            return
        if "method" in message:
            self.notifications.append(message)
            return
        failure = failure_of(message)
        if failure and message.get("id") is None:
            raise failure
        call = self._calls.get(message["id"])
        if not isinstance(failure, Busy):
            self._last_progress = time.monotonic()
        if call and failure:
            self._fail(call, failure)
        elif call:
            call.result = message["result"]
            self._finish(call, None)

    def _fail(self, call: Call, error: Error, due: float | None = None) -> None:
        if isinstance(error, Busy):
            # A full queue is no fault, so it uses up time rather than tries.
            call.refusals += 1
            pause = delay_after(error, call.refusals)
            patience = self._patience_left()
            wanted = max(pause, error.data.get("retryAfterMs", 0) / 1000)
            is_worth_retrying = self.retries > 0 and (patience is None or patience > wanted)
        else:
            call.failures += 1
            pause = delay_after(error, call.failures)
            is_worth_retrying = call.failures <= self.retries and is_passing(error, self.endpoint.is_http)
        if is_worth_retrying:
            self._due[call.id] = due if due and not isinstance(error, Busy) else time.monotonic() + pause
        else:
            self._finish(call, error)

    def _finish(self, call: Call, error: Error | None) -> None:
        call.error = error
        self.forget(call)
