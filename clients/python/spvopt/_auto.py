"""The daemon behind the address "auto". Its socket, lock and log are those of clients/link/auto_daemon.c."""

from __future__ import annotations

import fcntl
import os
import re
import select
import shutil
import socket
import stat
import subprocess
import time
from pathlib import Path

from ._errors import Unusable

BUILD_ID_DIGITS = 16
START_SECONDS = 10
PROBE_SECONDS = 0.002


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


def build_id(program: str) -> str:
    said = subprocess.run([program, "--version"], stdin=subprocess.DEVNULL, capture_output=True).stdout
    if not (found := re.search(rb"\(build (\w+)\)", said)):
        raise Unusable(f"{program} --version does not name a build of spvoptd")
    return found[1].decode()


def try_connecting(path: Path) -> socket.socket | None:
    peer = socket.socket(socket.AF_UNIX)
    try:
        peer.connect(str(path))
        return peer
    except OSError as cause:
        peer.close()
        if isinstance(cause, (FileNotFoundError, ConnectionRefusedError)):
            return None
        raise


def open_private(path: str, flags: int) -> int:
    return os.open(path, flags, stat.S_IRUSR | stat.S_IWUSR)


def start(program: str, path: Path) -> socket.socket:
    """Runs it under a shell that is then killed, so that it is nobody's child. Its stdout closes if it ends."""
    idle_seconds = os.environ.get("SPVOPT_IDLE_SECONDS") or "600"
    script = '"$@"; exit'  # as a background job, it would ignore SIGINT
    command = ["/bin/sh", "-c", script, "sh", program, f"--listen=unix:{path}", f"--exit-when-idle={idle_seconds}"]
    log_path = path.with_suffix(".log")
    with open(log_path, "ab", opener=open_private) as log:
        log.truncate(0)
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log, cwd="/",
                              start_new_session=True) as shell:
            deadline = time.monotonic() + START_SECONDS
            try:
                while time.monotonic() < deadline and not select.select([shell.stdout], [], [], PROBE_SECONDS)[0]:
                    if peer := try_connecting(path):
                        return peer
            finally:
                shell.kill()
    raise Unusable(f"{program} did not start: {log_path.read_text(errors='replace').strip()}")


def connect_auto(daemon: str) -> socket.socket:
    """Connects to the user's daemon of the same build as the program `daemon`, and starts that if none listens."""
    program = shutil.which(daemon)
    if not program:
        raise Unusable(f"cannot start {daemon}: there is no such program; install it, or give an address")
    path = runtime_folder() / f"spvopt-{build_id(program)[:BUILD_ID_DIGITS]}.sock"
    if peer := try_connecting(path):
        return peer
    with open(path.with_suffix(".lock"), "ab", opener=open_private) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return try_connecting(path) or start(os.path.abspath(program), path)
