"""Follows published modules, across restarts of the daemon."""

from __future__ import annotations

import time
from collections.abc import Iterator

from ._errors import Busy, Unreachable, Unusable
from ._results import Json, ModuleChange, decode_module, read_diagnostics
from ._retry import delay_after
from ._session import Session

NOTHING_YET = ModuleChange("", 0, False, None, None, False, ())


class Subscription:
    """Made by Client.subscribe. It has a connection of its own, so another thread may use it."""

    def __init__(self, session: Session, params: Json) -> None:
        self._session = session
        self._params = params
        self._latest: dict[str, ModuleChange] = {}
        self._failures = 0  # since the last time that it was subscribed
        self._next_attempt = 0.0
        self._closed = False
        try:
            self._subscribe()
        except BaseException:
            session.close()
            raise
        session.retries = 0  # from now on poll does the trying, without a limit

    def poll(self, timeout: float | None = 0) -> ModuleChange | None:
        """The next change, or None if there is none within `timeout` seconds. None waits without a limit."""
        if self._closed:
            raise ValueError("the subscription is closed")
        deadline = None if timeout is None else time.monotonic() + timeout
        while not (change := self._take_change()):
            self._wait(None if deadline is None else max(deadline - time.monotonic(), 0))
            if deadline is not None and time.monotonic() >= deadline:
                return self._take_change()
        return change

    def close(self) -> None:
        self._closed = True
        self._session.close()

    def __iter__(self) -> Iterator[ModuleChange]:
        while not self._closed and (change := self.poll(None)):
            yield change

    def __enter__(self) -> Subscription:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _subscribe(self) -> None:
        self._session.wait(self._session.submit("subscribe", self._params))
        self._failures = 0

    def _wait(self, seconds: float | None) -> None:
        pause = self._next_attempt - time.monotonic()
        try:
            if not self._failures:
                self._session.listen(seconds)
            elif pause > 0:
                time.sleep(pause if seconds is None else min(pause, seconds))
            else:
                self._subscribe()
        except (Unreachable, Busy) as error:
            self._failures += 1
            self._next_attempt = time.monotonic() + delay_after(error, self._failures)
            if isinstance(error, Unusable):
                raise

    def _take_change(self) -> ModuleChange | None:
        while self._session.notifications:
            message = self._session.notifications.popleft()
            if message["method"] == "moduleChanged":
                return self._read_change(message["params"])
        return None

    def _read_change(self, params: Json) -> ModuleChange:
        """The daemon leaves out a module that this connection has, and knows nothing of an earlier connection."""
        name, deleted = params["name"], params.get("deleted", False)
        last = self._latest.get(name, NOTHING_YET) if not deleted else NOTHING_YET
        module = decode_module(params.get("module"))
        code_hash, layout_hash, reflection = params.get("codeHash"), params.get("layoutHash"), params.get("reflection")
        if module is None:
            module, code_hash, layout_hash = last.module, last.code_hash, last.layout_hash
            reflection = reflection or last.reflection
        # Without a layout hash, any change to the code may be one to the layout.
        layout_changed = (layout_hash or code_hash) != (last.layout_hash or last.code_hash)
        change = ModuleChange(name, params["revision"], params["ok"], module, code_hash, code_hash != last.code_hash,
                              read_diagnostics(params), layout_hash, layout_changed, reflection,
                              layout_changed or reflection != last.reflection, params.get("layoutChanges", ""), deleted)
        self._latest[change.name] = change
        return change
