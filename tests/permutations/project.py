"""A scratch project with a manifest, and a cache of its own."""

import json
import re
import subprocess

from cli.command import CommandTest
from support import tools
from support.live import environment

# The one store tells which variant a module is.
SHADER = """#version 460
#include "lib/base.glsl"
layout(constant_id = 7) const int STEPS = 0;
layout(binding = 0) buffer Out { int value; };
#ifndef A
#define A 0
#endif
#ifndef B
#define B 0
#endif
void main() { value = BASE + A * 100 + B * 10 + STEPS; }
"""
SIX = {"source": "a.comp", "axes": {"A": [1, 2], "B": [3, 4, 5]}, "options": {"specConstants": {"7": 0}}}


def stored(module):
    return int(re.search(r"OpStore \S+ %int_(\d+)", tools.disassemble(module))[1])


class ProjectTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.folder = self.folder.resolve()
        self.write("src/a.comp", SHADER.encode())
        self.write("src/lib/base.glsl", b"#define BASE 1000\n")
        self.env = environment(XDG_CACHE_HOME=str(self.folder / "cache"), SPVOPT_BUILD_REDIS="")

    def manifest(self, *shaders, **top):
        self.write("src/shaders.json", json.dumps({**top, "shaders": shaders}, indent=1).encode())

    def build(self, *flags, status=0, out="out", manifest="src/shaders.json"):
        """Gives the lines of --json by name, and keeps stderr in `log`."""
        result = self.spvopt("build", manifest, "-o", out, "--json", *flags, status=status, env=self.env)
        self.log = result.stderr.decode()
        return {line["name"]: line for line in map(json.loads, result.stdout.decode().splitlines())}

    def start(self, *flags, out="out"):
        process = subprocess.Popen([tools.built("spvopt"), "build", "src/shaders.json", "-o", out, *flags],
                                   cwd=self.folder, env=self.env, stderr=subprocess.PIPE)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def compiled(self):
        return int(re.search(r"(\d+) compiled", self.log)[1])

    def values(self, lines):
        return [stored(self.read(line["output"])) for line in lines.values()]

    def index(self, name="out/index.json"):
        return json.loads(self.read(name))

    def stamps(self, folder="."):
        return {path: (path.stat().st_ino, path.stat().st_ctime_ns) for path in (self.folder / folder).rglob("*")}

    def assert_holds_only_its_index(self, folder="out", others=()):
        listed = {file["path"] for file in self.index(f"{folder}/index.json")["files"]}
        self.assertEqual(set(self.contents(folder)), listed | {"index.json", "index.d", ".spvopt-journal", *others})
