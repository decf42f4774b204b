"""The cache never gives a stale result, and nothing that befalls it costs more than time."""

import os
import shutil
import signal
import subprocess
import sys
import unittest

from permutations.project import SHADER, SIX, ProjectTest, stored
from support import tools
from support.daemon import wait_until

VALUES = [1130, 1140, 1150, 1230, 1240, 1250]
TWO = {**SIX, "axes": {"A": [1, 2]}}


class Keys(ProjectTest):
    def test_a_changed_include(self):
        self.manifest(SIX)
        self.build()
        include = self.folder / "src/lib/base.glsl"
        times = include.stat()
        include.write_text("#define BASE 2000\n")
        os.utime(include, ns=(times.st_atime_ns, times.st_mtime_ns))
        self.assertEqual(self.values(self.build()), [value + 1000 for value in VALUES])
        include.write_text("#define BASE 1000\n")
        self.assertEqual((self.values(self.build()), self.compiled()), (VALUES, 0))

    def test_an_include_that_comes_to_hide_another(self):
        self.write("src/a.comp", SHADER.replace("lib/base", "base").encode())
        self.manifest(TWO, include=["lib"])
        self.build()
        self.write("src/base.glsl", b"#define BASE 3000\n")
        self.assertEqual(self.values(self.build()), [3100, 3200])

    def test_an_include_that_reading_cannot_find(self):
        """DXC and Slang let a macro name an include. This stand-in does the same for glslang."""
        self.write("src/a.comp", SHADER.replace('"lib/base.glsl"', "NAMED").encode())
        self.write("cc", b'#!/bin/sh\nsed "/NAMED/{r $(dirname "$1")/lib/base.glsl\nd}" "$1" | '
                         b'glslangValidator -V --stdin -S comp -o "$2"\n').chmod(0o755)
        self.manifest({**SIX, "axes": {}})
        for base in (1000, 2000):
            self.write("src/lib/base.glsl", b"#define BASE %d\n" % base)
            self.assertEqual(self.values(self.build("--compiler=./cc {input} {output}")), [base])

    def test_a_changed_compiler(self):
        self.manifest(TWO)
        self.env["PATH"] = f"{self.folder}/bin:{self.env['PATH']}"
        for b, compiled in [(1, 2), (1, 0), (2, 2)]:
            script = f'#!/bin/sh\nexec "{tools.tool("glslang")}" -DB={b} "$@"\n'
            self.write("bin/glslangValidator", script.encode()).chmod(0o755)
            self.assertEqual((self.values(self.build()), self.compiled()), ([1100 + b * 10, 1200 + b * 10], compiled))

    def test_a_compiler_that_changes_behind_a_script(self):
        self.manifest(TWO)
        self.env["PATH"] = f"{self.folder}/bin:{self.env['PATH']}"
        self.write("bin/glslangValidator", f'#!/bin/sh\nexec sh "{self.folder}/chosen" "$@"\n'.encode()).chmod(0o755)
        for b, compiled in [(1, 2), (1, 0), (2, 2)]:
            self.write("chosen", f'[ "$1" != --version ] || exec echo {b}\n'
                                 f'exec "{tools.tool("glslang")}" -DB={b} "$@"\n'.encode())
            self.assertEqual((self.values(self.build()), self.compiled()), ([1100 + b * 10, 1200 + b * 10], compiled))

    def test_an_include_folder_that_only_a_script_knows(self):
        self.write("src/a.comp", SHADER.replace("lib/base", "base").encode())
        self.manifest({**SIX, "axes": {}})
        self.env["PATH"] = f"{self.folder}/bin:{self.env['PATH']}"
        script = f'#!/bin/sh\nexec "{tools.tool("glslang")}" "-I{self.folder}/src/lib" "$@"\n'
        self.write("bin/glslangValidator", script.encode()).chmod(0o755)
        for base in (1000, 2000):
            self.write("src/lib/base.glsl", b"#define BASE %d\n" % base)
            self.assertEqual(self.values(self.build()), [base])

    def test_an_include_behind_a_link_and_dots(self):
        self.write("src/a.comp", SHADER.replace('"lib/base.glsl"', '"common.h"\n#include "far/base.glsl"').encode())
        self.write("src/common.h", b"\n")
        self.write("engine/lib/base.glsl", b'#include "../common.h"\n')
        (self.folder / "src/far").symlink_to("../engine/lib")
        self.manifest({**SIX, "axes": {}})
        for base in (1000, 2000):
            self.write("engine/common.h", b"#define BASE %d\n" % base)
            self.assertEqual(self.values(self.build()), [base])

    def test_changed_flags(self):
        self.manifest(TWO)
        self.build()
        self.assertEqual((self.values(self.build("-DB=9")), self.compiled()), ([1190, 1290], 2))
        self.build("--target-env=vulkan1.0")
        self.assertEqual((self.read("out/a.comp@A=1.spv")[4:8], self.compiled()), (b"\0\0\1\0", 2))
        lines = self.build("--specialize=7=5")
        self.assertEqual((self.values(lines), self.compiled(), lines["a.comp@A=1"]["cached"]), ([1105, 1205], 0, False))

    def test_equal_text_is_compiled_once(self):
        self.write("src/lib/base.glsl", b"#if LEVEL < 50\n#define BASE 1000\n#endif\n")
        self.manifest({**SIX, "axes": {"LEVEL": list(range(20)), "A": [1, 2]}})
        lines = self.build("-j4")
        self.assertEqual((self.values(lines), self.compiled()), ([1100] * 20 + [1200] * 20, 2))
        self.assertEqual({line["cached"] for line in lines.values()}, {False})

    def test_a_warning_that_leaves_no_text_belongs_to_its_variant(self):
        self.write("src/lib/base.glsl", b"#if LEVEL\n#define RESERVED__NAME\n#endif\n#define BASE 1000\n")
        for levels in ([0, 1], [1, 0]):
            self.manifest({**SIX, "axes": {"LEVEL": levels}})
            lines = self.build("-Werror", f"--cache=cache{levels[0]}", status=1)
            self.assertEqual([lines[f"a.comp@LEVEL={level}"]["ok"] for level in (0, 1)], [True, False])

    def test_without_a_preprocessor_only_unspelt_macros_are_ignored(self):
        self.env["PATH"] = f"{self.folder}/bin:{self.env['PATH']}"
        self.write("bin/glslangValidator", f'#!/bin/sh\nexec "{tools.tool("glslang")}" "$@"\n'.encode()).chmod(0o755)
        self.manifest({**SIX, "defines": {"A": "FAR"}, "axes": {"FAR": [1, 2], "UNSPELT": [1, 2]}})
        self.assertEqual((self.values(self.build()), self.compiled()), ([1100, 1100, 1200, 1200], 2))
        self.write("src/lib/base.glsl", b"#define JOIN(a, b) a##b\n#define BASE JOIN(UN, SPELT)\n")
        self.assertEqual(self.values(self.build()), [101, 102, 201, 202])
        self.write("src/lib/base.glsl", b"#define BASE (UN\\\nSPELT * 2)\n")
        self.assertEqual(self.values(self.build()), [102, 104, 202, 204])


class Mishaps(ProjectTest):
    def entries(self):
        return [path for path in (self.folder / "cache/spvopt/builds-1").glob("??/*")]

    def held_build(self, *flags, **more):
        """Its compiler waits at a gate before the variants with A=2."""
        os.mkfifo(self.folder / "gate")
        self.write("hold", b"")
        self.write("cc", b'#!/bin/sh\ncase "$*" in *A=2*) if rm hold 2>/dev/null; then read -r x <gate; fi;; esac\n'
                         b'exec glslangValidator -V "$@"\n').chmod(0o755)
        self.write("src/a.comp",
                   SHADER.replace("\n", "\n#extension GL_GOOGLE_include_directive : require\n", 1).encode())
        self.compiler = "--compiler=./cc {options} {input} -o {output}"
        process = self.start(self.compiler, "-j1", *flags, **more)
        wait_until(lambda: not (self.folder / "hold").exists())
        self.gate = (self.folder / "gate").open("w")
        self.addCleanup(self.gate.close)
        return process

    def test_a_killed_build(self):
        self.manifest({**SIX, "axes": {"A": [1, 2], "B": [3, 4]}})
        process = self.held_build()
        process.kill()
        process.wait()
        self.assertEqual(len(list(self.folder.glob("out/*.spv"))), 2)
        self.write(f"out/.spvopt-{process.pid}-7.tmp", b"half a module")
        self.manifest({**SIX, "axes": {"A": [1, 2], "B": [4]}})
        self.assertEqual((self.values(self.build(self.compiler)), self.compiled()), ([1140, 1240], 1))
        self.assert_holds_only_its_index()

    def test_an_interrupted_build(self):
        self.manifest(TWO)
        process = self.held_build()
        process.send_signal(signal.SIGTERM)
        self.assertIn(b"stopped after 1 of 2 variants", process.stderr.read())
        self.assertEqual((process.wait(), (self.folder / "out/index.json").exists()), (3, False))

    def test_a_source_that_changes_under_the_compiler_is_not_cached(self):
        self.manifest(TWO)
        process = self.held_build()
        self.write("src/lib/base.glsl", b"#define BASE 2000\n")
        self.gate.close()
        self.assertEqual(process.wait(), 0)
        self.write("src/lib/base.glsl", b"#define BASE 1000\n")
        self.assertEqual(self.values(self.build(self.compiler)), [1100, 1200])

    def test_nor_is_what_a_replaced_compiler_gives(self):
        self.manifest({**SIX, "axes": {"A": [2, 3]}})
        process = self.held_build()
        script = self.read("cc")
        self.write("other", script.replace(b"-V", b"-V -DB=9")).chmod(0o755)
        (self.folder / "other").replace(self.folder / "cc")
        self.gate.close()
        self.assertEqual((process.wait(), stored(self.read("out/a.comp@A=3.spv"))), (0, 1390))
        self.write("cc", script)
        self.assertEqual(self.values(self.build(self.compiler)), [1200, 1300])

    def test_two_builds_into_one_folder_take_turns(self):
        self.manifest(TWO)
        first = self.held_build()
        second = self.start(self.compiler)
        self.assertIn(b"waiting for another build in out", second.stderr.readline())
        self.gate.close()
        self.assertIn(b"2 cache hits", second.stderr.read())
        self.assertEqual((first.wait(), second.wait()), (0, 0))

    def test_builds_at_once_share_a_cache_that_keeps_its_size(self):
        self.manifest({**SIX, "axes": {"A": [1, 2, 3, 4], "B": list(range(10))}})
        builds = [self.start("--cache-bytes=200KiB", "-j2", out=out) for out in ("one", "two")]
        self.assertEqual([process.wait() for process in builds], [0, 0])
        lines = self.build("--cache-bytes=200KiB")
        self.assertEqual(self.values(lines), list(range(1100, 1500, 10)))
        for out in ("one", "two"):
            self.assertEqual({**self.contents(out), "index.d": b""}, {**self.contents("out"), "index.d": b""})
        self.assertIn(sum(path.stat().st_size for path in self.entries()), range(20 << 10, 200 << 10))

    def test_damaged_entries(self):
        self.manifest(TWO)
        self.build()
        good = self.contents("out")
        for damage in (lambda data, _: data[:-1], lambda data, _: data[:-9] + b"x" + data[-8:], lambda _, other: other,
                       lambda data, _: b""):
            entries = {path: path.read_bytes() for path in self.entries()}
            for (path, data), other in zip(entries.items(), [*entries.values()][1:] + [b"?"]):
                path.write_bytes(damage(data, other))
            shutil.rmtree(self.folder / "out")
            self.build()
            self.assertEqual((self.contents("out"), self.compiled()), (good, 2))

    def test_a_cache_that_cannot_be_written(self):
        self.manifest(TWO)
        self.write("cache", b"a file")
        self.assertEqual(self.values(self.build()), [1100, 1200])
        self.assertEqual(self.log.count("cannot write to the cache"), 1)


class Farm(ProjectTest):
    def start_redis(self):
        path = self.folder / "redis.sock"
        process = subprocess.Popen([tools.tool("redis-server"), "--port", "0", "--unixsocket", path, "--save", "",
                                    "--dir", self.folder], stdout=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        wait_until(lambda: tools.run(tools.tool("redis-cli"), "-s", path, "PING", check=False).stdout)
        return f"--redis=unix:{path}"

    def on_machine(self, name, *flags):
        shutil.copytree(self.folder / "src", self.folder / name / "src")
        return self.build(f"--cache={name}/cache", *flags, manifest=f"{name}/src/shaders.json", out=f"{name}/out")

    def test_two_shards_through_one_redis(self):
        self.manifest(SIX)
        redis = self.start_redis()
        one, two = (self.on_machine(f"shard {number}", redis, f"--shard={number}/2") for number in (1, 2))
        self.assertEqual((self.values(one), self.values(two)), (VALUES[::2], VALUES[1::2]))
        whole = self.on_machine("packer", redis)
        self.assertEqual((self.values(whole), self.compiled()), (VALUES, 0))
        self.assertEqual({line["cached"] for line in whole.values()}, {True})

        self.on_machine("shipper", redis, "--debug-info=lines")
        self.assertEqual(self.compiled(), 0)
        self.build("--debug-info=lines")
        self.assertEqual({**self.contents("shipper/out"), "index.d": b""}, {**self.contents("out"), "index.d": b""})

    def test_shards_share_a_folder_until_a_whole_build_takes_over(self):
        self.manifest(SIX)
        for shard in ("1/2", "2/2", "1/2"):
            self.build(f"--shard={shard}")
        self.assertEqual(len(list(self.folder.glob("out/*.spv"))), 6)
        self.manifest(TWO)
        self.build()
        self.assert_holds_only_its_index()

    def test_without_redis_the_build_goes_on(self):
        self.manifest(TWO)
        self.assertEqual(self.values(self.build(f"--redis=unix:{self.folder}/absent")), [1100, 1200])
        self.assertEqual(self.log.count("went on without Redis"), 1)
        self.assert_usage_error("build", "src/shaders.json", "-o", "out", "--shard=3/2", cause="K from 1 to N")


class Benchmark(unittest.TestCase):
    def test_it_runs(self):
        report = tools.run(sys.executable, tools.TESTS / "bench/build.py", "--variants=10", "--peer-variants=1")
        self.assertRegex(report.stdout.decode(), r"10 variants, 10 distinct.*\n.*; 0 files touched\n.*1 of 10 variants")
