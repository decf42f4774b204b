"""Daemons on this machine, on Windows: the counterpart of _posix.py."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from asyncio import windows_utils
from pathlib import Path
from typing import Any

from . import _auto
from ._errors import Unusable
from ._link import Link

assert sys.platform == "win32"

from ._pipes import PipeLink, open_pipe, user_sid  # noqa: E402


def start_private(program: str) -> tuple[Link, subprocess.Popen[Any]]:
    daemon = windows_utils.Popen([find_program(program), "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                 stderr=subprocess.DEVNULL, creationflags=subprocess.CREATE_NO_WINDOW)
    assert daemon.stdin and daemon.stdout
    return PipeLink(daemon.stdout, daemon.stdin), daemon


def find_program(daemon: str) -> str:
    """Unlike Windows, it does not look in the working folder, which may hold anything that was checked out."""
    folders = [""] if os.path.dirname(daemon) else filter(os.path.isabs, os.get_exec_path())
    for path in (Path(folder, daemon + ending) for folder in folders for ending in (".exe", "")):
        if path.is_file():
            return os.path.abspath(path)
    raise _auto.missing(daemon)


def connect_local(name: str) -> Link:
    pipe = open_pipe(name)
    return PipeLink(pipe, pipe)


def try_connecting(name: str) -> Link | None:
    try:
        return connect_local(name)
    except FileNotFoundError:
        return None


def spawn(command: list[str], log_path: Path) -> subprocess.Popen[bytes]:
    """It leaves this process's job object if that allows it, or the end of a build would end it."""
    def spawn_with(flags: int) -> subprocess.Popen[bytes]:
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=log,
                                cwd=os.environ.get("SystemRoot"),
                                creationflags=flags | subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP)

    log_path.parent.mkdir(exist_ok=True)
    with log_path.open("wb") as log:
        try:
            return spawn_with(subprocess.CREATE_BREAKAWAY_FROM_JOB)
        except PermissionError:
            return spawn_with(0)


def start(program: str, name: str) -> Link:
    """Of daemons that race, one gets the pipe and the others end, so no lock is needed."""
    if not (local := os.environ.get("LOCALAPPDATA")):
        raise Unusable("%LOCALAPPDATA% is not set, so the daemon has no place for its log")
    log_path = Path(local, "spvoptd", f"{name}.log")
    daemon = spawn(_auto.command(program, f"pipe:{name}"), log_path)
    deadline = time.monotonic() + _auto.START_SECONDS
    try:
        while time.monotonic() < deadline:
            has_ended = daemon.poll() is not None
            if link := try_connecting(name):
                return link
            if has_ended:
                break
            time.sleep(_auto.PROBE_SECONDS)
    finally:
        daemon.returncode = 0  # it is meant to outlive this process, which Python would warn of
    raise Unusable(f"{program} did not start: {log_path.read_text('utf-8', 'replace').strip()}")


def connect_auto(daemon: str) -> Link:
    program = find_program(daemon)
    name = f"{_auto.name_for_build(program)}-{user_sid()}"
    return try_connecting(name) or start(program, name)
