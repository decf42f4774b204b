"""The protocol's errors, as exceptions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ._results import Json, read_diagnostics


class Error(Exception):
    """The base of all that the client raises, but ValueError and TypeError for its own arguments."""

    code = -32603

    def __init__(self, message: str, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.data = data or {}
        self.diagnostics = read_diagnostics(self.data)

    def __str__(self) -> str:
        is_repeated = any(each.message == self.message for each in self.diagnostics)
        return "\n".join(([] if is_repeated else [self.message]) + [str(each) for each in self.diagnostics])


class InvalidParams(Error):
    code = -32602


class Cancelled(Error):
    """A later request with the same name superseded this one."""

    code = -32800


class Rejected(Error):
    """The module is at fault, and `diagnostics` says how."""

    code = -32010


class LimitPassed(Error):
    code = -32011


class Busy(Error):
    code = -32012


class Unauthorized(Error):
    code = -32013


class WorkerDied(Error):
    code = -32014


class BuildMismatch(Error):
    code = -32015


class Unreachable(Error):
    """The daemon was not reached, or was lost."""

    code = -32021


class Unusable(Unreachable):
    """The same, where trying again would only waste time: a bad certificate, another protocol, a time-out."""


KINDS = {kind.code: kind for kind in (InvalidParams, Cancelled, Rejected, LimitPassed, Busy, Unauthorized, WorkerDied,
                                      BuildMismatch)}


def read_error(error: Json) -> Error:
    data = error.get("data")
    exception = KINDS.get(error["code"], Error)(error["message"], data if isinstance(data, dict) else None)
    exception.code = error["code"]
    return exception
