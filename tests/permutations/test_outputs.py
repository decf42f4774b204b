"""What a build writes, leaves and removes."""

import hashlib
import json
import shutil

from permutations.project import SHADER, SIX, ProjectTest, stored
from support import samples, tools

THREE = {**SIX, "axes": {"A": [1], "B": [3, 4, 5]}}


class Outputs(ProjectTest):
    def test_a_second_build_touches_no_file(self):
        self.manifest(SIX)
        first = self.build()
        before = self.stamps()
        second = self.build()
        self.assertEqual(self.stamps(), before)
        self.assertEqual(second, {name: {**line, "cached": True} for name, line in first.items()})

    def test_only_what_differs_is_written(self):
        self.manifest(SIX, options={"debugInfo": "strip"})
        lines = self.build()
        before = self.stamps("out/modules")
        self.write("src/a.comp", SHADER.encode() + b"// a comment\n")
        self.build()
        self.assertEqual((self.compiled(), self.stamps("out/modules")), (6, before))

        lost, spoilt = (self.folder / lines[f"a.comp@A=1,B={b}"]["output"] for b in (3, 4))
        lost.unlink()
        spoilt.write_bytes(spoilt.read_bytes()[::-1])
        self.assertEqual(self.values(self.build())[:2], [1130, 1140])
        self.assertIn("2 written", self.log)

        spoilt.write_bytes(spoilt.read_bytes()[::-1])
        (self.folder / "out/index.json").touch()
        self.assertEqual(self.values(self.build())[1], 1140)

    def test_only_its_own_files_are_removed(self):
        self.manifest(SIX, {"source": "a.comp", "name": "deep/er/x"})
        self.build()
        mine = {"notes.txt": b"mine", "mine.spv": samples.module(), "a.comp@A=2,B=4.spv": b"replaced by hand"}
        for name, data in mine.items():
            self.write(f"out/{name}", data)
        self.manifest(THREE)
        self.build()
        self.assert_holds_only_its_index(others=mine)
        self.assertFalse((self.folder / "out/deep").exists())

    def test_an_index_cannot_name_files_elsewhere(self):
        self.manifest(THREE)
        self.build()
        index = self.index()
        index["files"] += [{"path": path, "bytes": len(SHADER), "sha256": hashlib.sha256(SHADER.encode()).hexdigest()}
                           for path in ("../src/a.comp", f"{self.folder}/src/a.comp")]
        self.write("out/index.json", json.dumps(index).encode())
        self.build()
        self.assertEqual(self.read("src/a.comp").decode(), SHADER)

    def test_no_link_leads_out_of_the_folder(self):
        self.manifest({**THREE, "axes": {}, "name": "link/x"})
        mine = self.write("mine/x.spv", b"mine")
        (self.folder / "out").mkdir()
        for name, target in [(".spvopt-journal", mine), ("index.d", mine), ("link", mine.parent)]:
            (self.folder / "out" / name).symlink_to(target)
            self.build(status=2)
            self.assertIn("a link leads out of the output folder", self.log)
            self.assertEqual(mine.read_bytes(), b"mine")
            (self.folder / "out" / name).unlink()

    def test_a_variant_that_fails_keeps_its_last_good_module(self):
        self.manifest(THREE)
        self.build()
        self.write("src/lib/base.glsl", b"#if B != 4\n#define BASE 2000\n#endif\n")
        for _ in range(2):
            self.assertNotIn("output", self.build(status=1)["a.comp@A=1,B=4"])
            self.assertEqual([(each["ok"], stored(self.read(f"out/{each['module']}")))
                              for each in self.index()["variants"]],
                             [(True, 2130), (False, 1140), (True, 2150)])

    def test_stripped_modules_with_equal_code_are_stored_once(self):
        self.manifest({**SIX, "axes": {"A": [1, "(2 - 1)", 2], "UNUSED": [0, 1]}})
        self.build("--debug-info=split", "--symbols=archive")
        self.assertEqual((len(self.contents("out/modules")), self.compiled()), (2, 3))
        self.assert_holds_only_its_index()
        for variant in self.index()["variants"]:
            module = self.read(f"out/{variant['module']}")
            self.assertEqual((stored(module), b"value" in module),
                             (1200 if variant["defines"]["A"] == 2 else 1100, False))
            self.assertIn(b"value = BASE", self.read(f"out/{variant['twin']}"))
            self.assertEqual(json.loads(self.read(f"out/{variant['layout']}"))["ssbos"][0]["name"], "Out")
        twins = self.contents("out/symbols")
        self.manifest({**SIX, "axes": {"A": [3]}})
        self.build("--debug-info=split", "--symbols=archive")
        self.assertEqual(self.contents("archive"), {**twins, **self.contents("out/symbols")})
        self.assertEqual(len(self.contents("out/symbols")), 1)
        self.build("--debug-info=split", "--symbols=./out/symbols/", status=2)
        self.assertIn("from which the build removes old twins", self.log)

    def test_checkouts_and_runs_give_the_same_bytes(self):
        self.manifest({**SIX, "axes": {"A": [1, 2], "UNUSED": list(range(8))}})
        shutil.copytree(self.folder / "src", self.folder / "other/src")
        self.build("-j1")
        self.build("-j8", "--cache=other/cache", manifest="other/src/shaders.json", out="other/out")
        first, second = ({**self.contents(folder), "index.d": b""} for folder in ("out", "other/out"))
        self.assertEqual(first, second)

    def test_private_sources_give_private_files(self):
        self.manifest(THREE)
        (self.folder / "src/lib/base.glsl").chmod(0o600)
        self.build()
        holders = [path for path in self.folder.rglob("*") if path.is_file() and b"BASE 1000" in path.read_bytes()]
        self.assertGreater(len(holders), 6)
        self.assertEqual({path.stat().st_mode & 0o077 for path in holders}, {0})

    def test_a_folder_that_is_anothers_is_refused(self):
        self.manifest(THREE)
        self.build()
        shutil.copy(self.folder / "src/shaders.json", self.folder / "src/more.json")
        self.assert_usage_error("build", "src/more.json", "-o", "out", cause="holds the outputs of")
        for text, cause in [(b'{"pages": []}', "is not an index of spvopt's"),
                            (b'{"format": "spvopt-index", "version": 2}', "from a later version")]:
            self.write("out/index.json", text)
            self.assert_usage_error("build", "src/shaders.json", "-o", "out", cause=cause)
        self.write("out/index.json", b'{"format":"spvopt-index","version":1,"vari')
        self.assertEqual(self.values(self.build()), [1130, 1140, 1150])

    def test_no_input_is_replaced(self):
        self.write("src/ready.spv", samples.module())
        self.manifest({"source": "ready.spv"})
        self.assert_usage_error("build", "src/shaders.json", "-o", "src", cause="ready.spv is an input")
        self.build("--depfile=src/ready.spv", status=2)
        self.assertEqual(self.read("src/ready.spv"), samples.module())

    def test_make_follows_the_depfile(self):
        self.write("src/a.comp", SHADER.replace("base.glsl", "b $#e.glsl").encode())
        include = self.write("src/lib/b $#e.glsl", b"#define BASE 1\n")
        self.manifest(THREE)
        self.build()
        self.write("Makefile", b"out/index.json:\n\t@echo $?\ninclude out/index.d\n")
        make = [tools.tool("make"), "-s", "out/index.json"]
        self.assertEqual(tools.run(*make, cwd=self.folder).stdout, b"")
        include.unlink()
        self.assertEqual(tools.run(*make, "-n", cwd=self.folder).stdout.decode(), f"echo {include}\n")
        self.write("src/a.comp", b"#version 460\nbroken")
        self.build(status=1)
        self.assertIn(b"failed", tools.run(*make, cwd=self.folder).stdout)

    def test_an_index_of_version_1_still_reads(self):
        self.manifest(THREE)
        self.build(f"--baseline={tools.TESTS}/released/index-1.json")
        self.assertRegex(self.log, r"grew [\d.]+%: a.comp@A=1,B=3: 1 to")
        self.assertIn("2 compared, 1 grew, 1 shrank", self.log)


class Baseline(ProjectTest):
    def test_growth_and_layouts(self):
        self.manifest(THREE)
        self.build()
        shutil.copytree(self.folder / "out", self.folder / "old")
        self.build("--baseline=old/index.json", "--max-growth=0", "--frozen-layouts")
        self.assertIn("3 compared, 0 grew, 0 shrank, 0 changed layout, 0 new", self.log)

        self.write("src/lib/base.glsl", b"#if B == 4\nlayout(binding = 1) uniform In { int base; };\n"
                                        b"#define BASE base\n#else\n#define BASE 1000\n#endif\n")
        self.build("--baseline=out/index.json")
        self.assertRegex(self.log, r"layout changed: a.comp@A=1,B=4: .*0\.1.* added\ngrew [\d.]+%: a.comp@A=1,B=4: ")
        self.build("--baseline=old/index.json", "--max-growth=1000%")
        self.build("--baseline=old/index.json", "--max-growth=5", status=1)
        self.assertIn("1 variant grew by more than --max-growth=5%", self.log)
        self.build("--baseline=old/index.json", "--frozen-layouts", status=1)
        self.assert_usage_error("build", "src/shaders.json", "-o", "new", "--baseline=src/shaders.json",
                                cause="is not the index.json of a build")
        self.assert_usage_error("build", "src/shaders.json", "-o", "old", "--baseline=old/index.json",
                                "--frozen-layouts", cause="a baseline that this build does not replace")

    def test_members_that_trade_places_change_the_layout(self):
        self.manifest({**THREE, "axes": {}})
        for out, members, status in [("old", "a, b", 0), ("out", "a, c", 0), ("out", "b, a", 1)]:
            self.write("src/lib/base.glsl", b"layout(binding = 1) uniform In { int %s; };\n#define BASE a\n"
                       % members.encode())
            self.build(*["--baseline=old/index.json", "--frozen-layouts"] * (out != "old"), out=out, status=status)
        self.assertIn("`a` moved from 0 to 4", self.log)
