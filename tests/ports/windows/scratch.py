"""What the tests in this folder share. They run in Windows's own Python, under Wine or on Windows."""

import _winapi
import ctypes
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
import uuid
from pathlib import Path

from support import live, samples, tools
from support.daemon import wait_until

sys.path.append(str(tools.ROOT / "clients/python"))

SPVOPT, SPVOPTD = tools.built("spvopt.exe"), tools.built("spvoptd.exe")
BEYOND_ANY_CODE_PAGE = "é 影 😀"
SYNCHRONIZE = 0x100000


def has_ended(pid):
    try:
        process = _winapi.OpenProcess(SYNCHRONIZE, False, pid)
    except OSError:
        return True
    try:
        return _winapi.WaitForSingleObject(process, 0) == _winapi.WAIT_OBJECT_0
    finally:
        _winapi.CloseHandle(process)


def tag_in(path):
    return samples.tag_of(path.read_bytes())


def save(path, text):
    """In place, as Visual Studio Code does it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


class Program(live.Program):
    """Windows has no signal that asks a program to stop, so the test's end kills it."""

    def log(self):
        return self.log_path.read_text("utf-8")

    def stop(self):
        self.process.kill()
        self.wait()
        self.stdin.close()


class WindowsTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(f" {BEYOND_ANY_CODE_PAGE}", ignore_cleanup_errors=True)
        self.folder = Path(self.enterContext(scratch))
        self.tools = self.folder / "tools"
        self.env = {**os.environ, "LOCALAPPDATA": str(self.folder / "local"), "TEMP": str(self.folder),
                    "TMP": str(self.folder), "STAND_IN_FOLDER": str(self.tools), "PATH": str(self.tools)}
        self.env.pop("XDG_CACHE_HOME", None)
        (self.folder / "local").mkdir()

    def install_compiler(self, name="glslangValidator.exe"):
        self.tools.mkdir()
        shutil.copy(tools.built("stand_in.exe"), self.tools / name)
        for tag in range(1, 10):
            (self.tools / f"{tag}.spv").write_bytes(samples.module(tag))

    def write(self, name, tag=1):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(samples.module(tag))
        return path

    def spvopt(self, *arguments, stdin=b"", status=0):
        result = subprocess.run([SPVOPT, *arguments], input=stdin, capture_output=True, cwd=self.folder, env=self.env,
                                timeout=tools.HANG_SECONDS)
        self.assertEqual(result.returncode, status, result.stderr.decode())
        return result

    def spvopt_json(self, *arguments, status=0):
        return [json.loads(line) for line in self.spvopt(*arguments, "--json", status=status).stdout.splitlines()]

    def start(self, *command, **keywords):
        return Program(self, self.folder / f"{uuid.uuid4()}.log", list(command), self.env, **keywords)

    def start_daemon(self, *flags):
        self.address = f"pipe:test-{uuid.uuid4()}"
        daemon = self.start(SPVOPTD, f"--listen={self.address}", "--workers=1", *flags)
        wait_until(lambda: b"listening on" in daemon.log_path.read_bytes() or daemon.process.poll() is not None)
        self.assertIsNone(daemon.process.poll(), daemon.log())
        return daemon

    def open_shared(self, path, sharing):
        """As an engine or an indexer would hold it. Gives a function that closes it."""
        create = ctypes.windll.kernel32.CreateFileW
        create.restype = ctypes.c_ssize_t
        handle = create(str(path), ctypes.c_ulong(_winapi.GENERIC_READ), sharing, None, _winapi.OPEN_EXISTING, 0, None)
        self.assertNotEqual(handle, -1)
        return lambda: _winapi.CloseHandle(handle)
