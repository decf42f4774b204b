"""The daemon's methods."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

from ._endpoint import LOCAL_SCHEME, PathLike, make_endpoint
from ._errors import Error, Unauthorized, Unreachable
from ._options import CheckOptions, Job, LintOptions, Options, write_params
from ._results import (Diagnostic, Frame, Json, Result, Verdict, read_diagnostics, read_frames, read_result,
                       write_diagnostic)
from ._session import Call, Session
from ._subscription import Subscription

if TYPE_CHECKING:
    from typing_extensions import Unpack

WINDOW_REQUESTS = 256
WINDOW_BYTES = 64 << 20


def without_none(**params: Json) -> dict[str, Json]:
    return {name: value for name, value in params.items() if value is not None}


class Client:
    """Talks to the daemon at `address`, or $SPVOPT_SERVER. With neither, it runs `daemon` for itself.

    It connects when first used, and again when it must. It is for one thread at a time.
    """

    def __init__(self, address: str | None = None, *, token: str | None = None, token_file: PathLike | None = None,
                 tls_ca: PathLike | None = None, timeout: float | None = 600, retries: int = 5,
                 daemon: PathLike = "spvoptd") -> None:
        self._session = Session(make_endpoint(address, token, token_file, tls_ca, daemon), timeout, retries)

    def call(self, method: str, params: Mapping[str, Any] | None = None) -> Any:
        """Any method of the protocol, with its parameters and result as they are in JSON."""
        return self._session.wait(self._session.submit(method, params or {}))

    def info(self) -> Mapping[str, Any]:
        """The result of `initialize`: version, buildId, passes and limits."""
        result: Mapping[str, Any] = self.call("initialize", self._session.greeting())
        return result

    def status(self) -> Mapping[str, Any]:
        result: Mapping[str, Any] = self.call("status")
        return result

    def optimize(self, module: bytes, **options: Unpack[Options]) -> Result:
        """Runs `pipeline`, which is "O" unless given. Raises Rejected for a bad module."""
        return read_result(self.call("optimize", write_params(module, options)))

    def optimize_many(self, jobs: Iterable[bytes | Job],
                      **options: Unpack[Options]) -> Generator[Result | Error, None, None]:
        """Yields each job's result or error, in order, while later jobs are in flight.

        It takes from `jobs` only as there is room, and all results come from one build of the optimizer. Unreachable
        and Unauthorized are raised, since they are no one job's fault.
        """
        shared = {"priority": "batch", "build_id": options.get("build_id") or self.info()["buildId"], **options}
        window: deque[Call] = deque()
        window_bytes = 0
        try:
            for job in jobs:
                module, own = (job.module, job.options) if isinstance(job, Job) else (job, Options())
                window.append(self._session.submit("optimize", write_params(module, {**shared, **own})))
                window_bytes += len(window[-1].message)
                while len(window) >= WINDOW_REQUESTS or (window_bytes > WINDOW_BYTES and len(window) > 1):
                    window_bytes -= len(window[0].message)
                    yield self._outcome(window.popleft())
            while window:
                yield self._outcome(window.popleft())
        finally:
            for call in window:
                self._session.forget(call)

    def validate(self, module: bytes, **options: Unpack[CheckOptions]) -> Verdict:
        return self._check("validate", write_params(module, options))

    def lint(self, module: bytes, **options: Unpack[LintOptions]) -> Verdict:
        return self._check("lint", write_params(module, options))

    def symbolize(self, twin: bytes, locations: Iterable[int], *,
                  by: Literal["id", "instructionIndex", "wordOffset"] = "id") -> list[tuple[Frame, ...]]:
        """The source frames, innermost first, of each location in the shipped module."""
        result = self.call("symbolize", write_params(twin, {"locations": [{by: each} for each in locations]}))
        return [read_frames(each["frames"]) for each in result["results"]]

    def publish_failure(self, name: str, diagnostics: Iterable[Diagnostic], *, channel: str | None = None) -> None:
        """Tells subscribers that the source of `name` did not compile."""
        self.call("publishFailure",
                  without_none(name=name, diagnostics=list(map(write_diagnostic, diagnostics)), channel=channel))

    def unpublish(self, name: str, *, channel: str | None = None) -> bool:
        """Tells subscribers that the shader `name` was deleted. Returns whether it had been published."""
        return bool(self.call("unpublish", without_none(name=name, channel=channel))["removed"])

    def subscribe(self, pattern: str = "**", *, channel: str | None = None) -> Subscription:
        """Follows the names that match: `*` stops at a slash, and `**` does not."""
        session = self._session
        if session.endpoint.scheme not in ("auto", LOCAL_SCHEME, "tcp", "tls"):
            raise ValueError(f"subscribing needs the address auto, or a {LOCAL_SCHEME}:, tcp:// or tls:// one")
        return Subscription(Session(session.endpoint, session.timeout, session.retries),
                            without_none(pattern=pattern, channel=channel))

    def close(self) -> None:
        self._session.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _check(self, method: str, params: Json) -> Verdict:
        result = self.call(method, params)
        return Verdict(result["valid"], read_diagnostics(result))

    def _outcome(self, call: Call) -> Result | Error:
        try:
            return read_result(self._session.wait(call))
        except (Unreachable, Unauthorized):
            raise
        except Error as error:
            return error
