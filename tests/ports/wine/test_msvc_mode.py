"""MSVC cannot run here. Without its headers, this is as near as clang comes: its ABI, and no extension of GCC."""

import json
import re
import shlex
import tempfile
import unittest
from pathlib import Path

from support import tools

BUILD = tools.ROOT / "build-windows"
PRELUDE = Path(__file__).with_name("msvc_prelude.h")
LAYERS = ["base", "spirv", "debuginfo", "opt", "protocol", "server", "clients"]
CLANG = ["clang", "--target=x86_64-pc-windows-msvc", "-fms-compatibility", "-std=c11"]
FOR_MINGW_HEADERS = ["-fgnuc-version=12", "-U_MSC_VER", "-D__MINGW32__", "-D__MINGW64__", "-D__declspec=__declspec",
                     "-isystem", "/usr/share/mingw-w64/include"]
# Each is an error in MSVC, or means something else there.
WARNINGS = ["-Werror", "-pedantic", "-Wvla", "-Wmicrosoft", "-Wsigned-enum-bitfield", "-Wshorten-64-to-32"]


def whole_command(entry):
    """Makefiles keep the include folders in a response file."""
    return re.sub(r"@(\S+\.rsp)", lambda name: Path(entry["directory"], name[1]).read_text(), entry["command"])


def level_of(path, command):
    """See msvc_prelude.h."""
    return 2 if "/os/windows/" in path else 1 if "/windows/prelude.h" in command else 0


class MsvcMode(unittest.TestCase):
    def test_every_source_compiles(self):
        ours = tuple(f"{tools.ROOT}/{layer}/" for layer in LAYERS)
        entries = json.loads((BUILD / "compile_commands.json").read_text())
        commands = {entry["file"]: whole_command(entry) for entry in entries if entry["file"].startswith(ours)}
        flags = {}
        for command in commands.values():
            words = shlex.split(command.replace("-isystem ", "-isystem"))
            flags |= dict.fromkeys(word for word in words if word.startswith(("-I", "-isystem", "-D")))
        prelude = Path(self.enterContext(tempfile.TemporaryDirectory()), "prelude.pch")
        clang = [*CLANG, *FOR_MINGW_HEADERS, *flags]
        for level in range(3):
            sources = [path for path, command in commands.items() if level_of(path, command) == level]
            self.assertTrue(sources)
            tools.run(*clang, f"-DLEVEL={level}", "-xc-header", PRELUDE, "-o", prelude)
            tools.run(*clang, *WARNINGS, "-include-pch", prelude, "-fsyntax-only", "-fno-caret-diagnostics", *sources)
