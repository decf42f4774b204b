"""Daemons on this machine. The socket, lock and log of "auto" are those of base/os/posix/launch.c."""

from __future__ import annotations

import fcntl
import os
import select
import shutil
import socket
import stat
import subprocess
import sys
import time
from pathlib import Path

from . import _auto
from ._errors import Unusable
from ._link import Link, SocketLink

assert sys.platform != "win32"


def start_private(program: str) -> tuple[Link, subprocess.Popen[bytes]]:
    """It stops when its stdin ends, so it cannot outlive this process."""
    ours, theirs = socket.socketpair()
    with theirs:
        try:
            daemon = subprocess.Popen([program, "--stdio"], stdin=theirs.fileno(), stdout=theirs.fileno(),
                                      stderr=subprocess.DEVNULL)
        except OSError as cause:
            ours.close()
            raise Unusable(f"cannot start {program}: {cause.strerror}; install it, or give an address") from None
    return SocketLink(ours), daemon


def runtime_folder() -> Path:
    runtime = os.environ.get("XDG_RUNTIME_DIR", "")
    if runtime.startswith("/"):
        return Path(runtime)
    # Anybody can make a folder of this name first, so one that exists is trusted only if it is ours alone.
    folder = Path(os.environ.get("TMPDIR") or "/tmp", f"spvopt-{os.geteuid()}").absolute()
    folder.mkdir(stat.S_IRWXU, exist_ok=True)
    status = folder.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.geteuid() or status.st_mode & 0o077:
        raise Unusable(f"{folder} is not a folder that only this user can enter; remove it, or give an address")
    return folder


def connect_local(path: str) -> Link:
    peer = socket.socket(socket.AF_UNIX)
    try:
        peer.connect(path)  # without a time-out, it waits for a turn if the backlog is full
    except OSError:
        peer.close()
        raise
    return SocketLink(peer)


def try_connecting(path: Path) -> Link | None:
    try:
        return connect_local(str(path))
    except (FileNotFoundError, ConnectionRefusedError):
        return None


def open_private(path: str, flags: int) -> int:
    return os.open(path, flags, stat.S_IRUSR | stat.S_IWUSR)


def start(program: str, path: Path) -> Link:
    """Runs it under a shell that is then killed, so that it is nobody's child. Its stdout closes if it ends."""
    script = '"$@"; exit'  # as a background job, it would ignore SIGINT
    command = ["/bin/sh", "-c", script, "sh", *_auto.command(program, f"unix:{path}")]
    log_path = path.with_suffix(".log")
    with open(log_path, "ab", opener=open_private) as log:
        log.truncate(0)
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log, cwd="/",
                              start_new_session=True) as shell:
            deadline = time.monotonic() + _auto.START_SECONDS
            try:
                while time.monotonic() < deadline and not select.select([shell.stdout], [], [], _auto.PROBE_SECONDS)[0]:
                    if link := try_connecting(path):
                        return link
            finally:
                shell.kill()
    raise Unusable(f"{program} did not start: {log_path.read_text(errors='replace').strip()}")


def connect_auto(daemon: str) -> Link:
    """Connects to the user's daemon of the same build as the program `daemon`, and starts that if none listens."""
    program = shutil.which(daemon)
    if not program:
        raise _auto.missing(daemon)
    path = runtime_folder() / f"{_auto.name_for_build(program)}.sock"
    if link := try_connecting(path):
        return link
    with open(path.with_suffix(".lock"), "ab", opener=open_private) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return try_connecting(path) or start(os.path.abspath(program), path)
