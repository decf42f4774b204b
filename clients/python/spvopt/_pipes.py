"""Windows's named pipes, which Python's sockets and selectors do not know."""

from __future__ import annotations

import contextlib
import ctypes
import math
import sys
import time
from asyncio import windows_utils
from ctypes import byref, c_void_p

from ._endpoint import CONNECT_SECONDS

assert sys.platform == "win32"

import _winapi  # noqa: E402

BUSY_WAIT_MS = 50
LONGEST_WAIT_SECONDS = 3600
IDENTIFICATION_ONLY = 0x110000  # a server may learn who its client is, but may not act in its name
THIS_PROCESS, TOKEN_QUERY, TOKEN_USER = c_void_p(-1), 8, 1
KERNEL_OBJECT, OWNER = 6, 1

advapi32 = ctypes.WinDLL("advapi32", use_last_error=True)
kernel32 = ctypes.WinDLL("kernel32")


def check(succeeded: int) -> None:
    if not succeeded:
        raise ctypes.WinError(ctypes.get_last_error())


def sid_text(sid: c_void_p) -> str:
    text = c_void_p()
    check(advapi32.ConvertSidToStringSidW(sid, byref(text)))
    try:
        return ctypes.wstring_at(text)
    finally:
        kernel32.LocalFree(text)


def user_sid() -> str:
    token, size = c_void_p(), ctypes.c_ulong()
    user = (c_void_p * 64)()  # the address of the identifier comes first, and the identifier itself later
    check(advapi32.OpenProcessToken(THIS_PROCESS, TOKEN_QUERY, byref(token)))
    try:
        check(advapi32.GetTokenInformation(token, TOKEN_USER, user, ctypes.sizeof(user), byref(size)))
    finally:
        kernel32.CloseHandle(token)
    return sid_text(c_void_p(user[0]))


def belongs_to_user(handle: int) -> bool:
    """Anybody can make a pipe of any name first, but only an administrator can give it another user as its owner."""
    owner, security = c_void_p(), c_void_p()
    if advapi32.GetSecurityInfo(c_void_p(handle), KERNEL_OBJECT, OWNER, byref(owner), None, None, None,
                                byref(security)):
        return False
    try:
        return bool(owner) and sid_text(owner) == user_sid()
    finally:
        kernel32.LocalFree(security)


def open_when_free(path: str) -> int:
    deadline = time.monotonic() + CONNECT_SECONDS
    while True:
        try:
            return _winapi.CreateFile(path, _winapi.GENERIC_READ | _winapi.GENERIC_WRITE, 0, 0, _winapi.OPEN_EXISTING,
                                      _winapi.FILE_FLAG_OVERLAPPED | IDENTIFICATION_ONLY, 0)
        except OSError as cause:
            if cause.winerror != _winapi.ERROR_PIPE_BUSY or time.monotonic() > deadline:
                raise
        with contextlib.suppress(OSError):
            _winapi.WaitNamedPipe(path, BUSY_WAIT_MS)


def open_pipe(name: str) -> windows_utils.PipeHandle:
    pipe = windows_utils.PipeHandle(open_when_free(rf"\\.\pipe\{name}"))
    if not belongs_to_user(pipe.handle):
        pipe.close()
        raise PermissionError("the pipe belongs to another user, so it is not trusted")
    return pipe


def finish(operation: _winapi.Overlapped) -> None:
    if _winapi.WaitForSingleObject(operation.event, 0) == _winapi.WAIT_TIMEOUT:
        raise BlockingIOError
    operation.GetOverlappedResult(True)


class PipeLink:
    """At most one read and one write are under way. The two pipes may be the same."""

    def __init__(self, inward: windows_utils.PipeHandle, outward: windows_utils.PipeHandle) -> None:
        self._inward, self._outward = inward, outward
        self._reading: _winapi.Overlapped | None = None
        self._writing: _winapi.Overlapped | None = None

    def send(self, data: memoryview) -> int:
        if self._writing:
            finish(self._writing)
        self._writing = _winapi.WriteFile(self._outward.handle, bytes(data), overlapped=True)[0]
        return len(data)

    def recv(self, size: int) -> bytes:
        data = None
        try:
            while not data:
                self._reading = self._reading or _winapi.ReadFile(self._inward.handle, size, overlapped=True)[0]
                finish(self._reading)
                data, self._reading = self._reading.getbuffer(), None
        except BrokenPipeError:
            return b""
        return data

    def wait(self, seconds: float | None, has_unsent: bool) -> None:
        events = [each.event for each in (self._reading, self._writing if has_unsent else None) if each]
        seconds = LONGEST_WAIT_SECONDS if seconds is None else min(seconds, LONGEST_WAIT_SECONDS)
        _winapi.WaitForMultipleObjects(events, False, math.ceil(seconds * 1000))

    def close(self) -> None:
        """The system uses an operation's memory until it has ended."""
        for operation in filter(None, (self._reading, self._writing)):
            with contextlib.suppress(OSError):
                operation.cancel()
                operation.GetOverlappedResult(True)
        self._inward.close()
        self._outward.close()
