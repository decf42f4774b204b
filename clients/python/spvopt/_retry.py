"""Whether a request is sent again, and when. It mirrors clients/link/retry.c, but for two promises of the manual:
a dead worker gets all of `retries`, and a busy daemon uses up time instead of tries."""

from __future__ import annotations

import random

from ._errors import BuildMismatch, Error, Unreachable, Unusable, WorkerDied

FIRST_DELAY_SECONDS = 0.05
LONGEST_DELAY_SECONDS = 2.0
LONGEST_ASKED_DELAY_SECONDS = 30.0


def delay_after(error: Error, failures: int) -> float:
    """Part of it is left to chance, so that clients which failed together do not come back together."""
    own = min(FIRST_DELAY_SECONDS * 2.0 ** min(failures - 1, 16), LONGEST_DELAY_SECONDS) * random.uniform(0.5, 1)
    asked: float = min(error.data.get("retryAfterMs", 0) / 1000, LONGEST_ASKED_DELAY_SECONDS)
    return max(own, asked + random.uniform(0, FIRST_DELAY_SECONDS))


def is_passing(error: Error, is_http: bool) -> bool:
    """Behind a proxy, the next POST may reach a daemon of the right build."""
    if isinstance(error, BuildMismatch):
        return is_http
    return isinstance(error, (Unreachable, WorkerDied)) and not isinstance(error, Unusable)
