"""spvopt watch: which changes bring a build, and what becomes of it."""

import os
import re
import shutil
import signal
import time
from pathlib import Path

from stand_in import StandIn, is_running, tag_in
from support import samples, spvopt, tools
from support.daemon import ScratchTest, wait_until
from support.live import Subscriber, Watch, environment, overflow_notices, save
from support.mock_daemon import BUSY, MockDaemon

INCLUDING = """#version 460
#extension GL_GOOGLE_include_directive : require
// #include "commented out.glsl"
#include "../common/shade.glsl"
layout(location = 0) out vec4 colour;
void main() { colour = vec4(shade()); }
"""


class WatchTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.folder = self.folder.resolve()
        self.sources = self.folder / "mes shaders é"
        self.sources.mkdir()
        self.compiler = StandIn(self.folder)

    def watch(self, *flags, **env):
        return Watch(self, self.folder, self.sources.name, self.compiler.flag, *flags, **env)

    def await_output(self, watch, name, tag):
        path = self.folder / "out" / f"{name}.spv"
        watch.until(lambda build: build["name"] == name and build["ok"] and samples.tag_of(path.read_bytes()) == tag)


class Changes(WatchTest):
    def test_every_way_of_saving(self):
        shader = save(self.sources / "a b.comp", "1\n")
        watch = self.watch("-o", "out")
        self.await_output(watch, "a b.comp", 1)
        for tag in (2, 3):  # a watch on the file would survive one rename
            save(shader, f"{tag}\n")
            self.await_output(watch, "a b.comp", tag)
        shader.write_text("4\n")
        self.await_output(watch, "a b.comp", 4)
        shader.rename(shader.with_suffix(".comp~"))
        shader.write_text("5\n")
        self.await_output(watch, "a b.comp", 5)

    def test_a_burst_ends_with_its_last_save(self):
        shader = save(self.sources / "a.comp", "1\n")
        watch = self.watch("-o", "out")
        for count in range(200):
            save(shader, f"{count % 8 + 1}\n")
        save(shader, "9\n")
        self.await_output(watch, "a.comp", 9)
        save(self.sources / "b.comp", "1\n")
        self.await_output(watch, "b.comp", 1)
        self.assertEqual(samples.tag_of((self.folder / "out/a.comp.spv").read_bytes()), 9)

    def test_a_save_ends_the_compiler_of_the_one_before(self):
        shader = save(self.sources / "a.comp", "held\n")
        watch = self.watch("-o", "out")
        process = self.compiler.held_process()
        save(shader, "2\n")
        self.assertTrue(watch.build()["ok"])
        wait_until(lambda: not is_running(process))

    def test_stopping_leaves_no_compiler_and_no_scratch_files(self):
        save(self.sources / "a.comp", "held\n")
        scratch = self.folder / "tmp"
        scratch.mkdir()
        watch = self.watch(TMPDIR=str(scratch))
        process = self.compiler.held_process()
        self.assertTrue(list(scratch.iterdir()))
        watch.stop()
        self.assertEqual((is_running(process), list(scratch.iterdir())), (False, []))

    def test_folders_that_are_new_renamed_or_made_again(self):
        save(self.sources / "first.comp", "1\n")
        watch = self.watch("-o", "out")
        watch.build()
        save(self.sources / "new/deep/a.comp", "2\n")
        self.await_output(watch, "new/deep/a.comp", 2)
        (self.sources / "new").rename(self.sources / "moved")
        self.await_output(watch, "moved/deep/a.comp", 2)
        save(self.sources / "moved/deep/a.comp", "3\n")
        self.await_output(watch, "moved/deep/a.comp", 3)
        shutil.rmtree(self.sources)
        wait_until(lambda: "dropped first.comp: it is gone" in watch.log())
        for tag in (4, 5):
            save(self.sources / "moved/deep/a.comp", f"{tag}\n")
            self.await_output(watch, "moved/deep/a.comp", tag)

    def test_the_folder_or_one_above_it_is_swapped_by_a_rename(self):
        shader = save(self.folder / "game/s/s/a.comp", "1\n")
        watch = Watch(self, self.folder, "game/s", self.compiler.flag, "-o", "out")
        self.await_output(watch, "s/a.comp", 1)
        for tag, swapped in ((2, self.folder / "game/s"), (4, self.folder / "game")):
            save(self.folder / "new" / shader.relative_to(swapped), f"{tag}\n")
            with watch.paused():
                swapped.rename(self.folder / f"old {tag}")
                (self.folder / "new").rename(swapped)
            self.await_output(watch, "s/a.comp", tag)
            save(self.folder / "game/s/b.comp", f"{tag + 1}\n")
            self.await_output(watch, "b.comp", tag + 1)

    def point(self, link, target):
        (self.folder / "next").symlink_to(target)
        (self.folder / "next").rename(self.folder / link)

    def test_a_link_on_the_way_to_the_folder_is_swapped_by_a_rename(self):
        for tag, name in enumerate(["a/s/x", "a/s/only", "b/s/x", "c/x", "d/x"], 1):
            save(self.folder / f"{name}.comp", f"{tag}\n")
        self.point("current", "a")
        self.point("s", "current/s")
        watch = Watch(self, self.folder, "s", self.compiler.flag, "-o", "out")
        self.await_output(watch, "x.comp", 1)
        for link, target, tag in [("current", "b", 3), ("s", self.folder / "c", 4), ("s", "b/../d", 5)]:
            self.point(link, target)
            self.await_output(watch, "x.comp", tag)
            for name in ("x.comp", f"new {tag}.comp"):
                save(self.folder / "s" / name, f"{tag + 4}\n")
                self.await_output(watch, name, tag + 4)
        wait_until(lambda: "dropped only.comp" in watch.log())
        self.point("s", "later")
        wait_until(lambda: "dropped x.comp" in watch.log())
        save(self.folder / "later/x.comp", "6\n")
        self.await_output(watch, "x.comp", 6)

    def test_a_link_on_the_way_to_an_include_is_swapped_by_a_rename(self):
        for version in "ab":
            save(self.folder / version / "h.glsl", f"#error version {version}\n")
        self.point("lib", "a")
        for name, header in [("beside", "../lib/h.glsl"), ("searched", "h.glsl")]:
            save(self.sources / f"{name}.frag", INCLUDING.replace("../common/shade.glsl", header))
        watch = Watch(self, self.folder, self.sources.name, "-I", "lib")

        def await_errors(version):
            waiting = {"beside.frag", "searched.frag"}
            while waiting:
                build = watch.build()
                waiting -= {build["name"]} if f"version {version}" in str(build["diagnostics"]) else set()

        await_errors("a")
        self.point("lib", "b")
        await_errors("b")
        save(self.folder / "b/h.glsl", "#error version c\n")
        await_errors("c")

    def test_it_catches_up_when_the_kernel_drops_notices(self):
        for name in ("saved", "rewritten", "deleted", "untouched", "swapped/a"):
            save(self.sources / f"{name}.comp", "1\n")
        save(self.sources / "including.comp", '1\n#include "../lib/old.h"\n')
        save(self.sources / "waiting.comp", '1\n#include "../lib/new.h"\n')
        header = save(self.folder / "lib/old.h", "// 1\n")
        time.sleep(0.05)  # a file that changed within a tick of being read counts as changed
        watch = self.watch("-o", "out")
        self.assertTrue(all(watch.build()["ok"] for _ in range(7)))
        with watch.paused():
            overflow_notices(self.sources)
            save(self.sources / "saved.comp", "2\n")
            before = (rewritten := self.sources / "rewritten.comp").stat()
            rewritten.write_text("2\n")
            os.utime(rewritten, ns=(before.st_atime_ns, before.st_mtime_ns))
            (self.sources / "deleted.comp").unlink()
            (self.sources / "swapped").rename(self.folder / "away")
            for name in ("swapped/a.comp", "new/a.comp"):
                save(self.sources / name, "2\n")
            save(header, "// 2\n")
            save(header.with_name("new.h"), "\n")
        self.assertCountEqual([watch.build()["name"].removesuffix(".comp") for _ in range(6)],
                              ["saved", "rewritten", "swapped/a", "new/a", "including", "waiting"])
        wait_until(lambda: "dropped deleted.comp: it is gone" in watch.log())
        for name in ("saved", "rewritten", "swapped/a", "new/a"):
            self.assertEqual(samples.tag_of((self.folder / f"out/{name}.comp.spv").read_bytes()), 2)
        for path, name in ((header, "including.comp"), (self.sources / "swapped/a.comp", "swapped/a.comp")):
            save(path, "3\n")
            self.assertEqual(watch.build()["name"], name)

    def test_modules_count_only_if_the_list_of_shaders_names_them(self):
        save(self.sources / "a.fs", "1\n")
        save(self.sources / "b.spv", samples.module())
        save(self.sources / "c.vs.spv", samples.module())
        for suffixes, names in ((".fs", ["a.fs"]), (".vs.spv", ["c.vs.spv"]),
                                (".fs,.spv", ["a.fs", "b.spv", "c.vs.spv"])):
            watch = self.watch(f"--shaders={suffixes}")
            self.assertCountEqual([watch.build()["name"] for _ in names], names)
            self.assertIn(f": {len(names)} shader", watch.log())
            watch.stop()

    def test_a_link_follows_its_target(self):
        target = save(self.folder / "elsewhere/real.txt", "1\n")
        (self.sources / "a.comp").symlink_to(target)
        watch = self.watch("-o", "out")
        self.await_output(watch, "a.comp", 1)
        save(target, "2\n")
        self.await_output(watch, "a.comp", 2)

    def test_modules_need_no_compiler_and_outputs_are_no_inputs(self):
        module = save(self.sources / "a.spv", samples.module(1))
        for name in ("a.dbg.spv", ".hidden/b.spv", "out/c.spv", "d.comp.spv"):
            save(self.sources / name, samples.module(2))
        save(self.sources / "d.comp", "3\n")
        os.mkfifo(self.sources / "pipe.comp")
        watch = self.watch("-o", f"{self.sources}/out", "--debug-info=split")
        self.assertEqual(sorted(watch.build()["name"] for _ in range(2)), ["a.spv", "d.comp"])
        self.assertIn(": 2 shaders", watch.log())
        module.write_bytes(samples.module(4))
        build = watch.build()
        self.assertEqual((build["name"], build["compilerMs"]), ("a.spv", 0))
        for name in ("a.spv", "a.dbg.spv"):
            self.assertEqual(samples.tag_of((self.sources / "out" / name).read_bytes()), 4)

    def test_a_failure_leaves_the_last_output(self):
        shader = save(self.sources / "a.comp", "1\n")
        watch = self.watch("-o", "out")
        watch.build()
        for word, cause in (("crash", "was ended by"), ("silent", "wrote no module"), ("junk", "SPIR-V"),
                            ("broken\nout of licences", "failed with status 1: out of licences")):
            save(shader, f"{word}\n")
            build = watch.build()
            self.assertFalse(build["ok"])
            self.assertIn(cause, build["diagnostics"][0]["message"])
        self.assertEqual(samples.tag_of((self.folder / "out/a.comp.spv").read_bytes()), 1)


class Includes(WatchTest):
    def test_glslang_with_includes_outside_the_folder(self):
        shader = save(self.sources / "a.frag", INCLUDING)
        watch = Watch(self, self.folder, self.sources.name, "-o", "out", "-I", "lib", "-DGAIN=2.0")
        [error, *_] = watch.build()["diagnostics"]
        self.assertEqual((error["file"], error["line"]), (str(shader), 4))

        save(self.folder / "lib/level.glsl", "const float LEVEL = 0.25;\n")
        header = save(self.folder / "common/shade.glsl",
                      '#include "level.glsl"\nfloat shade() { return LEVEL * GAIN; }\n')
        output = self.folder / "out/a.frag.spv"
        watch.until(lambda build: build["ok"])
        first = output.read_bytes()
        self.assertIsNone(tools.validation_error(first, "vulkan1.2"))
        self.assertRegex(tools.disassemble(spvopt.strip(first)), r"OpConstant %float 0\.5\n")

        save(self.folder / "lib/level.glsl", "\nconst float LEVEL = unknown;\n")
        [error, *_] = watch.until(lambda build: not build["ok"])["diagnostics"]
        self.assertEqual((error["file"], error["line"], error["column"]), (f"{self.folder}/lib/level.glsl", 2, 21))
        self.assertIn("level.glsl:2:21: error: 'unknown' : undeclared identifier", watch.log())

        save(header.with_name("level.glsl"), "const float LEVEL = 4.0;\n")  # now found before the other
        watch.until(lambda build: build["ok"])
        second = output.read_bytes()
        self.assertRegex(tools.disassemble(spvopt.strip(second)), r"OpConstant %float 8\n")
        save(shader, INCLUDING)
        watch.build()
        self.assertEqual(output.read_bytes(), second)  # though the compiler wrote to another scratch file

    def test_only_the_shaders_that_import_a_file_are_built_again(self):
        save(self.sources / "a.slang", '1\nimport light.point_light;\n[shader("compute")] void main() {}\n')
        save(self.sources / "b.slang", '1\n/* import light.point_light; */\n[shader("compute")] void main() {}\n')
        save(self.sources / "light/point-light.slang", '#include "cycle.h"\n')
        header = save(self.sources / "light/cycle.h", '#include "../light/cycle.h"\n')
        watch = self.watch("-j1")
        self.assertEqual(sorted(watch.build()["name"] for _ in range(2)), ["a.slang", "b.slang"])
        save(header, "\n")
        self.assertEqual(watch.build()["name"], "a.slang")
        save(self.sources / "c.comp", "1\n")
        self.assertEqual(watch.build()["name"], "c.comp")


class Outputs(WatchTest):
    def test_a_twin_is_not_replaced_by_one_with_less_debug_info(self):
        module = save(self.sources / "m.spv", samples.module())
        watch = self.watch("-o", "out", "--debug-info=split")
        watch.build()
        twin = (self.folder / "out/m.dbg.spv").read_bytes()
        save(module, spvopt.optimize(samples.module(), "--debug-info=strip", "--keep-names"))
        build = watch.build()
        self.assertEqual((build["ok"], "debugHash" in build), (True, False))
        self.assertEqual((self.folder / "out/m.dbg.spv").read_bytes(), twin)

        save(module, spvopt.optimize(samples.module(2), "--debug-info=strip", "--keep-names"))
        self.assertEqual([diagnostic["code"] for diagnostic in watch.build()["diagnostics"]], ["missing-twin"])
        self.assertIn("m.dbg.spv is left as it was, and is not this module's twin", watch.log())
        self.assertEqual((self.folder / "out/m.dbg.spv").read_bytes(), twin)

    def test_an_output_has_no_more_readers_than_any_of_its_sources(self):
        self.addCleanup(os.umask, os.umask(0o022))
        save(self.sources / "secret.h", "\n").chmod(0o600)
        save(self.sources / "a.comp", '1\n#include "secret.h"\n')
        save(self.sources / "b.comp", '1\n#include "missing.h"\n')
        watch = self.watch("-o", "out", "--debug-info=split")
        self.assertEqual([watch.build()["ok"] for _ in range(2)], [True, True])
        self.assertEqual({path.name: path.stat().st_mode & 0o777 for path in (self.folder / "out").iterdir()},
                         {"a.comp.spv": 0o600, "a.comp.dbg.spv": 0o600, "b.comp.spv": 0o644, "b.comp.dbg.spv": 0o644})


class Resources(WatchTest):
    def figure(self, watch, name):
        return int(re.search(rf"{name}:\s*(\d+)", Path(f"/proc/{watch.process.pid}/status").read_text())[1])

    def test_there_is_a_thread_for_each_build(self):
        save(self.sources / "a.spv", samples.module())
        watch = self.watch("-j12", UV_THREADPOOL_SIZE="2")
        watch.build()
        self.assertGreater(self.figure(watch, "Threads"), 12)

    def test_shaders_keep_no_copies_of_their_includes(self):
        save(self.sources / "common.h", f"/*{'x' * (2 << 20)}*/\n")
        save(self.sources / "first.comp", '1\n#include "common.h"\n')
        watch = self.watch("-j1", ASAN_OPTIONS="quarantine_size_mb=0")
        watch.build()
        before = self.figure(watch, "VmRSS")
        for number in range(20):
            save(self.sources / f"{number}.comp", '1\n#include "common.h"\n')
            watch.until(lambda build: build["name"] == f"{number}.comp")
        self.assertLess(self.figure(watch, "VmRSS") - before, 20 << 10)  # in KiB: half of what the copies would take


class Publishing(WatchTest):
    def test_results_and_failures_reach_the_channel(self):
        daemon = self.start_daemon()
        ours, others = Subscriber(daemon.connect(), channel="ana"), daemon.connect()
        shader = save(self.sources / "post/é.comp", "1\n")
        self.watch(f"--connect={daemon.address}", "--channel=ana")
        change = ours.until()
        self.assertEqual((change["name"], change["ok"], tag_in(change)), ("post/é.comp", True, 1))
        for word, cause in (("broken\nERROR: 0:1: oops", "oops"), ("junk", "SPIR-V")):
            save(shader, f"{word}\n")
            change = ours.until()
            self.assertFalse(change["ok"])
            self.assertIn(cause, change["diagnostics"][0]["message"])
        save(shader, "2\n")
        self.assertEqual(tag_in(ours.until()), 2)
        Subscriber(others)
        self.assertEqual(others.receive()["result"]["matched"], 0)

    def test_a_daemon_that_comes_late_or_again_gets_everything(self):
        save(self.sources / "a.comp", "1\n")
        broken = save(self.sources / "b.comp", "2\n")
        watch = self.watch(f"--connect=unix:{self.folder}/daemon.sock", "-o", "out")
        self.assertEqual([watch.build()["ok"] for _ in range(2)], [True, True])
        self.assertEqual(watch.log().count("publishing once it is back"), 1)
        save(broken, "broken\nerror: oops\n")
        watch.build()
        for _ in range(2):
            daemon = self.start_daemon()
            subscriber = Subscriber(daemon.connect())
            state = {}
            while state != {"a.comp": (1, True), "b.comp": (2, False)}:
                change = subscriber.until()
                state[change["name"]] = (tag_in(change) or state.get(change["name"], [None])[0], change["ok"])
            daemon.process.terminate()
            self.assertEqual(daemon.wait(), 0)

    def test_a_daemon_that_hangs_does_not_hold_up_the_files(self):
        daemon = self.start_daemon()
        shader = save(self.sources / "a.comp", "1\n")
        watch = self.watch(f"--connect={daemon.address}", "-o", "out")
        self.await_output(watch, "a.comp", 1)
        daemon.process.send_signal(signal.SIGSTOP)
        self.addCleanup(daemon.process.send_signal, signal.SIGCONT)
        save(shader, "2\n")
        self.await_output(watch, "a.comp", 2)

    def test_a_busy_daemon_gets_the_newest_build_once_it_has_room(self):
        has_room, accepted = [], []

        def script(_):
            if not has_room:
                return BUSY
            accepted.append(tag_in(mock.jobs[-1]))

        mock = MockDaemon(self, "tcp", script)
        shader = save(self.sources / "a.comp", "1\n")
        watch = self.watch(f"--connect={mock.address}", "-o", "out")
        self.await_output(watch, "a.comp", 1)
        wait_until(lambda: len(mock.jobs) >= 3)
        save(shader, "2\n")
        self.await_output(watch, "a.comp", 2)
        save(shader, "broken\nerror: oops\n")
        watch.until(lambda build: not build["ok"])
        has_room.append(True)
        wait_until(lambda: len(accepted) >= 2)
        self.assertEqual(accepted[:2], [2, None])  # the last good module, and then the failure

    def test_a_deleted_shader_is_not_kept_for_the_next_daemon(self):
        save(self.sources / "a.comp", "1\n")
        deleted = save(self.sources / "b.comp", "2\n")
        watch = self.watch(f"--connect=unix:{self.folder}/daemon.sock")
        self.assertEqual([watch.build()["ok"] for _ in range(2)], [True, True])
        deleted.unlink()
        wait_until(lambda: "dropped b.comp" in watch.log())
        daemon = self.start_daemon()
        subscriber = Subscriber(daemon.connect())
        subscriber.until(lambda change: change["name"] == "a.comp")
        save(self.sources / "c.comp", "3\n")
        subscriber.until(lambda change: change["name"] == "c.comp")
        self.assertEqual(daemon.connect().status()["published"]["names"], 2)

    def test_a_wrong_token_ends_it(self):
        save(self.folder / "token", "the-right-token-0123456789\n")
        daemon = self.start_daemon("--listen=tcp://127.0.0.1:0", f"--token-file={self.folder}/token", listen=False)
        watch = self.watch(f"--connect={daemon.address}", SPVOPT_TOKEN="the-wrong-token-0123456789")
        self.assertEqual(watch.wait(), 2)
        self.assertIn("token", watch.log())


class Mistakes(WatchTest):
    def test_each_is_named(self):
        for flags, cause in (([], "needs a folder"), (["nowhere"], "no such folder"), ([".", ".."], "one folder"),
                             ([".", "-o", "-"], "must name a folder"), ([".", "--channel=a"], "needs a daemon"),
                             ([".", "--compiler=cc {input}"], "{input} and {output}"),
                             ([".", "--compiler=cc {input} {outptu}"], "{outptu}"),
                             ([".", "--compiler='cc {input} {output}"], "quote"), ([".", "--passes=no"], '"no"'),
                             ([".", "--shaders=a*b"], "ends of names"), ([".", "--nonsense"], "--nonsense")):
            with self.subTest(flags):
                result = tools.run(tools.built("spvopt"), "watch", *flags, check=False, cwd=self.folder,
                                   env=environment())
                self.assertEqual(result.returncode, 2)
                self.assertIn(cause, result.stderr.decode())
