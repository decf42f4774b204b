"""A client for spvoptd, the SPIR-V optimizer that keeps debug info true.

    with spvopt.Client() as client:
        optimized = client.optimize(module, debug_info="strip").module
"""

from ._client import Client
from ._errors import (BuildMismatch, Busy, Cancelled, Error, InvalidParams, LimitPassed, Rejected, Unauthorized,
                      Unreachable, WorkerDied)
from ._options import Job, Options
from ._results import Diagnostic, Frame, ModuleChange, Note, Result, Verdict
from ._subscription import Subscription
from ._version import __version__

__all__ = [
    "BuildMismatch", "Busy", "Cancelled", "Client", "Diagnostic", "Error", "Frame", "InvalidParams", "Job",
    "LimitPassed", "ModuleChange", "Note", "Options", "Rejected", "Result", "Subscription", "Unauthorized",
    "Unreachable", "Verdict", "WorkerDied", "__version__",
]
