"""The helpers that keep a compiler's library loaded. They must give what its program gives, and cost one build at most
when they fail. DXC and Slang are tried too if they are on the PATH."""

from __future__ import annotations

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

from stand_in import recorder
from support import tools
from support.daemon import Json, ScratchTest, wait_until
from support.live import Watch, environment, save

EMPTY = "#version 460\nvoid main() {}\n"
LIBRARY_NAMES = "libglslang.so libglslang-default-resource-limits.so libdxcompiler.so libslang-compiler.so libslang.so"

SOURCES = {
    "src/nested.frag": '\ufeff#version 460\r\n#include "../lib/outer.h"\r\nlayout(location = 0) out vec4 c;\r\n'
                       "void main() { c = vec4(outer(gl_FragCoord.x) * SCALE); }\r\n",
    "lib/outer.h": '#include "beside é.h"\n#include "found.h"\nfloat outer(float x) { return beside(x) + found(x); }\n',
    "src/beside é.h": "float beside(float x) { return x * x; }\n",
    "first/found.h": "float found(float x) { return x + 1.0; }\n",
    "second/found.h": "not this one\n",
    "src/warns.vert": "#version 460\n#extension GL_NO_such : warn\nvoid main() { gl_Position = vec4(1); }\n",
    "src/fails.comp": '#version 460\n#include "wrong.h"\nvoid main() {}\n',
    "src/wrong.h": "\nfloat f() { return oops; }\n",
    "src/missing.comp": '#version 460\n\n#include "nowhere.h"\nvoid main() {}\n',
    "src/unlinked.comp": "#version 460\nvoid f();\nvoid main() { f(); }\n",
}


def children_of(pid: int) -> list[int]:
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def has_ended(pid: int) -> bool:
    try:
        return "(zombie)" in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return True


class WarmTest(ScratchTest):
    def real(self, name: str) -> Path:
        found = shutil.which(name, path=environment()["PATH"])
        assert found
        return Path(found).resolve()

    def library_alone(self, name: str = "glslangValidator") -> str:
        """A PATH on which the program cannot run, so whatever is compiled was compiled warm."""
        prefix = self.folder / "library alone"
        save(prefix / "bin" / name, f"\0{LIBRARY_NAMES}").chmod(0o755)
        (prefix / "lib").symlink_to(self.real(name).parents[1] / "lib")
        return str(prefix / "bin")

    def program_alone(self, name: str = "glslangValidator") -> str:
        """A PATH with a wrapper, which is run although the library is beside it and named in it."""
        prefix = self.folder / "program alone"
        script = f'#!/bin/sh\n# {LIBRARY_NAMES}\necho >>"{prefix}/runs"\nexec "{self.real(name)}" "$@"\n'
        save(prefix / "bin" / name, script).chmod(0o755)
        (prefix / "lib").symlink_to(self.real(name).parents[1] / "lib")
        return str(prefix / "bin")

    def outcome(self, path: str, *arguments: str) -> tuple[list[Json], dict[str, bytes]]:
        """The lines of --json, and the modules."""
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        env = environment(PATH=path, XDG_CACHE_HOME=f"{path}/cache")
        done = subprocess.run([tools.built("spvopt"), *arguments, "--json", "-o", "out/"], cwd=self.folder, env=env,
                              capture_output=True, timeout=tools.HANG_SECONDS, check=False)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        modules = {module.name: module.read_bytes() for module in (self.folder / "out").rglob("*.spv")}
        return [json.loads(line) for line in done.stdout.splitlines()], modules


def diagnostics_of(line: Json) -> list[Json]:
    return line["error"]["data"]["diagnostics"] if "error" in line else line["diagnostics"]


class SameAsTheProgram(WarmTest):
    def test_modules_and_messages(self) -> None:
        for name, text in SOURCES.items():
            save(self.folder / name, text)
        shaders = [name for name in SOURCES if not name.endswith(".h")] + [str(tools.TESTS / "shaders/skinning.vert")]
        arguments = [*shaders, "-Ifirst", "-Isecond", "-DSCALE=(1 + 2)", "-DPLAIN", "-j1"]
        warm_lines, warm_modules = self.outcome(self.library_alone(), *arguments)
        lines, modules = self.outcome(self.program_alone(), *arguments)
        self.assertEqual(len((self.folder / "program alone/runs").read_text()), len(shaders))
        self.assertEqual(sorted(modules), ["nested.frag.spv", "skinning.vert.spv", "warns.vert.spv"])
        self.assertEqual(warm_modules, modules)
        self.assertEqual(list(map(diagnostics_of, warm_lines)), list(map(diagnostics_of, lines)))
        places = [(Path(each["file"]).name, each["line"]) for line in lines[1:4] for each in diagnostics_of(line)[:1]]
        self.assertEqual(places, [("warns.vert", 2), ("wrong.h", 2), ("missing.comp", 3)])

    def test_the_options_of_a_manifest(self) -> None:
        save(self.folder / "a.glsl", "#version 460\nuniform sampler2D map;\nin vec2 uv;\nvoid unused() {}\n"
                                     "void main() { gl_Position = max(textureLod(map, uv, N), 0.5); }\n")
        shader = {"source": "a.glsl", "stage": "vert", "entry": "draw", "axes": {"N": [0, 1]},
                  "compilerFlags": ["--auto-map-bindings", "--aml", "--invert-y", "--nan-clamp", "--keep-uncalled"]}
        save(self.folder / "shaders.json", json.dumps({"shaders": [shader]}))
        _, warm_modules = self.outcome(self.library_alone(), "build", "shaders.json")
        _, modules = self.outcome(self.program_alone(), "build", "shaders.json")
        self.assertEqual(len(modules), 2)
        self.assertEqual(warm_modules, modules)

    def test_what_the_library_cannot_do_is_left_to_the_program(self) -> None:
        save(self.folder / "a.frag", "#version 460\nlayout(binding = 1) uniform U { vec4 tint; };\n"
                                     "layout(location = 0) out vec4 c;\nvoid main() { c = tint; }\n")
        shader = {"source": "a.frag", "compilerFlags": ["--shift-UBO-binding", "7"]}
        save(self.folder / "shaders.json", json.dumps({"shaders": [shader]}))
        _, modules = self.outcome(str(tools.tool("glslang").parent), "build", "shaders.json")
        self.assertIn("Binding 8", tools.disassemble(*modules.values()))

    if shutil.which("slangc"):
        def test_slang_reads_a_module_anew(self) -> None:
            save(self.folder / "src/a.slang", 'import my_value;\n[shader("fragment")]\n'
                                              "float4 paint() : SV_Target { return value(); }\n")
            save(self.folder / "src/my-value.slang", "public float value() { return 1; }\n")
            watch = Watch(self, self.folder, "src", "-o", "out", PATH=self.library_alone("slangc"))
            self.assertTrue(watch.build()["ok"])
            save(self.folder / "src/my-value.slang", "public float value() { return 7; }\n")
            self.assertTrue(watch.build()["ok"])
            self.assertIn("%float_7", tools.disassemble((self.folder / "out/a.slang.spv").read_bytes()))

    if shutil.which("dxc"):
        def test_dxc(self) -> None:
            arguments = ["-O", "--debug-info=strip", str(tools.TESTS / "bench/lighting.frag.hlsl")]
            _, modules = self.outcome(self.library_alone("dxc"), *arguments)
            self.assertEqual(len(modules), 1)
            self.assertEqual(modules, self.outcome(self.program_alone("dxc"), *arguments)[1])


class Lifetime(WarmTest):
    def start(self, *flags: str, **env: str) -> tuple[Watch, int]:
        """A watcher that has built one shader, and its helper."""
        self.shader = save(self.folder / "src/a.comp", EMPTY)
        watch = Watch(self, self.folder, "src", *flags, **env)
        self.assertTrue(watch.build()["ok"])
        [helper] = children_of(watch.process.pid)
        return watch, helper

    def test_one_helper_serves_every_save(self) -> None:
        watch, helper = self.start()
        save(self.shader, EMPTY + "oops")
        watch.until(lambda build: not build["ok"])
        save(self.shader, EMPTY)
        watch.until(lambda build: build["ok"])
        self.assertEqual(children_of(watch.process.pid), [helper])

    def test_a_crash_costs_no_build(self) -> None:
        watch, helper = self.start()
        with watch.paused():
            save(self.shader, EMPTY + "\n")
            os.kill(helper, signal.SIGKILL)
        self.assertTrue(watch.build()["ok"])

    def test_a_hang_costs_one_build(self) -> None:
        watch, helper = self.start("--compile-timeout=4")
        os.kill(helper, signal.SIGSTOP)
        save(self.shader, EMPTY + "\n")
        self.assertIn("was stopped after", watch.build()["diagnostics"][0]["message"])
        wait_until(lambda: has_ended(helper))
        save(self.shader, EMPTY)
        self.assertTrue(watch.build()["ok"])

    def test_a_busy_helper_ends_with_its_parent(self) -> None:
        watch, helper = self.start(TMPDIR=str(self.folder))
        save(self.folder / "src/cycle.h", '#include "cycle.h"\n')
        save(self.shader, '#version 460\n#include "cycle.h"\n')
        wait_until(lambda: "(running)" in Path(f"/proc/{helper}/status").read_text())
        watch.process.kill()
        watch.wait()
        wait_until(lambda: has_ended(helper))

    def test_a_replaced_compiler_is_noticed(self) -> None:
        path = self.library_alone()
        watch, _ = self.start(PATH=path)
        shutil.copy(Path(recorder(self.folder, "glslangValidator")) / "glslangValidator", path)
        save(self.shader, EMPTY + "\n")
        self.assertIn("-V|-gVS|", watch.build()["diagnostics"][0]["message"])


class SourcesAsInputs(WarmTest):
    def spvopt(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([tools.built("spvopt"), *arguments], cwd=self.folder, env=environment(), text=True,
                              capture_output=True, timeout=tools.HANG_SECONDS, check=False)

    def test_lint_and_report_compile_them(self) -> None:
        save(self.folder / "a.comp", "#version 460\nvoid main() {\n    int x = VALUE;\n}\n")
        for command in (["lint"], ["reflect"], ["report", "-o", "a.html"]):
            failed = self.spvopt(*command, "a.comp")
            self.assertEqual(failed.returncode, 1)
            self.assertIn("a.comp:3:13: error: 'VALUE' : undeclared identifier", failed.stderr)
            self.assertEqual(self.spvopt(*command, "a.comp", "-DVALUE=1").returncode, 0)
        self.assertIn("int x = VALUE;", (self.folder / "a.html").read_text())

    def test_the_compilers_warnings_follow_the_flags(self) -> None:
        save(self.folder / "a.comp", "#version 460\n#extension GL_no_such : enable\nvoid main() {}\n")
        save(self.folder / "shaders.json", '{"shaders": [{"source": "a.comp"}]}')
        for command in (["lint", "a.comp"], ["build", "shaders.json", "-o", "out", "--cache=cache"]):
            for flags, status, count in [([], 0, 1), (["-Werror"], 1, 1), (["-Werror", "-Wno-compile-warning"], 0, 0)]:
                result = self.spvopt(*command, *flags)
                self.assertEqual((result.returncode, result.stderr.count("[compile-warning]")), (status, count))
        self.assertFalse(Watch(self, self.folder, "shaders.json", "-Werror").build()["ok"])

    def test_hlsl_needs_a_stage(self) -> None:
        save(self.folder / "plainPS.hlsl", "float4 main() : SV_Target { return 1; }\n")
        self.assertIn("its stage is unknown", self.spvopt("lint", "plainPS.hlsl").stderr)

    def test_a_daemon_gets_the_module_and_a_module_may_have_a_shaders_name(self) -> None:
        save(self.folder / "a.comp", EMPTY)
        address = self.start_daemon().address
        self.assertEqual(self.spvopt("-O", f"--connect={address}", "a.comp", "-o", "b.comp").stderr, "")
        self.assertEqual(self.spvopt("-O", "b.comp", "-o", "out/").stderr, "")
        self.assertIsNone(tools.validation_error((self.folder / "out/b.comp").read_bytes()))

    def test_no_source_is_replaced(self) -> None:
        texts = {"a.comp": '#version 460\n#include "a.h"\n', "a.h": "void main() {}\n"}
        for name, text in texts.items():
            save(self.folder / name, text)
        for command, output in (("-O", "a.comp"), ("-O", "a.h"), ("report", "a.h")):
            refused = self.spvopt(command, "a.comp", "-o", output)
            self.assertEqual(refused.returncode, 2)
            self.assertIn("would replace a source", refused.stderr)
            self.assertEqual((self.folder / output).read_text(), texts[output])
