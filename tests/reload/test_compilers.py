"""The commands that run compilers, and the reading of what they print. No package has DXC or Slang, so scripts stand in
for them."""

import os

from stand_in import StandIn, is_running, recorder
from support import shader, tools
from support.daemon import ScratchTest
from support.live import Watch, save

MESSAGES = {
    "glslang": ("x.frag\nWARNING: 0:2: '#extension' : not supported\nERROR: /a: b/x.h:7:3: '' :  syntax error \n"
                "ERROR: /a: b/x.h:7:3: '' : compilation terminated \n"
                "ERROR: x.frag:9: 'in' : not allowed in nested scope\n"
                "ERROR: 2 compilation errors.  No code generated.\n\n"
                "ERROR: Linking fragment stage: Missing entry point: Each stage requires one entry point\n",
                [("warning", "glslang.comp", 2, None, "'#extension' : not supported"),
                 ("error", "x.h", 7, 3, "syntax error")]),
    "linker": ("ERROR: Linking fragment stage: Missing entry point\n",
               [("error", "", None, None, "Linking fragment stage: Missing entry point")]),
    "dxc": ("In file included from a.hlsl:1:\r\nC:\\a (b)\\x.h:12:5: fatal error: no member: 'w'\r\n  v.w;\r\n  ^\r\n"
            "x.h:3:8: note: declared here\r\n",
            [("error", "C:\\a (b)\\x.h", 12, 5, "no member: 'w'", "declared here")]),
    "slang": ("a (1).slang(8): error 30201: function 'f' already has a body\nint f() {}\n    ^\n"
              "a (1).slang(7): note: see previous definition\nb.slang(9, 4): warning 15205: undefined macro\n",
              [("error", "a (1).slang", 8, None, "function 'f' already has a body", "see previous definition"),
               ("warning", "b.slang", 9, 4, "undefined macro")]),
    "arrows": ("error[E30015]: undefined identifier\n --> a.slang:8:5\n  |\n8 | x = y;\n  |     ^\n\n"
               "note: a similar name\n --- a.slang:2:1\n",
               [("error", "a.slang", 8, 5, "undefined identifier", "a similar name")]),
    "labels": ("warning[E15901]: preprocessor warning\n --> a.slang:1:2\n  |\n1 | #warning ^ x\n"
               "  |  ^^^^^^^ #warning: ^ x\n--'\nerror[E30015]: undefined identifier\n --> a.slang:8:5\n  |\n"
               "8 | x = y;\n  |     ^ undefined identifier 'y'.\n--'\n",
               [("warning", "a.slang", 1, 2, "preprocessor warning: #warning: ^ x (E15901)"),
                ("error", "a.slang", 8, 5, "undefined identifier 'y'.")]),
    "flood": ("a.h:1: warning: w\n" * 300 + "a.h:2: error: e\n",
              [("warning", "a.h", 1, None, "w")] * 200 + [("error", "a.h", 2, None, "e")]),
}


def summary(diagnostic):
    return (diagnostic["severity"], os.path.basename(diagnostic.get("file", "")), diagnostic.get("line"),
            diagnostic.get("column"), diagnostic["message"], *(note["message"] for note in diagnostic.get("notes", [])))


class Compilers(ScratchTest):
    def first_builds(self, count, *flags, **env):
        watch = Watch(self, self.folder, "src", *flags, **env)
        return {build["name"]: build["diagnostics"] for build in (watch.build() for _ in range(count))}

    def arguments(self, names, *flags, programs=("dxc", "slangc", "glslangValidator", "mine")):
        for name in names:
            save(self.folder / "src" / name, '[shader("raygeneration")] void main() {}\n')
        path = {recorder(self.folder, program) for program in programs}.pop()
        builds = self.first_builds(len(names), *flags, PATH=path)
        return [builds[name][0]["message"].split("|")[:-1] for name in names]

    def test_each_format_of_message(self):
        for name, (text, _) in MESSAGES.items():
            save(self.folder / f"src/{name}.comp", f"broken\n{text}")
        builds = self.first_builds(len(MESSAGES), StandIn(self.folder).flag)
        for name, (_, expected) in MESSAGES.items():
            with self.subTest(name):
                self.assertEqual(list(map(summary, builds[f"{name}.comp"])), expected)

    def test_a_compilers_text_cannot_steer_the_terminal(self):
        save(self.folder / "src/a.comp", b"broken\n\xff.h:1: error: \x1b[2J\xff\n")
        [error] = self.first_builds(1, StandIn(self.folder).flag)["a.comp"]
        self.assertEqual(error["message"], "\x1b[2J\ufffd")
        self.assertIn("error: \\x1B[2J".lower(), (self.folder / "watch.log").read_text().lower())

    def test_the_language_chooses_the_compiler_and_the_name_the_stage(self):
        names = ["a.frag.glsl", "b_ps.hlsl", "c.vert.hlsl", "rays.hlsl", "d.slang"]
        glsl, pixel, vertex, library, slang = self.arguments(names, "--target-env=vulkan1.1spv1.4", "-DN=1")
        self.assertEqual(glsl[:5], ["-V", "-gVS", "--target-env", "vulkan1.1", "-DN=1"])
        self.assertEqual([words[words.index("-T") + 1] for words in (pixel, vertex, library)],
                         ["ps_6_6", "vs_6_6", "lib_6_6"])
        self.assertEqual(slang[:2] + slang[-3:-1], ["-target", "spirv", f"{self.folder.resolve()}/src/d.slang", "-o"])

    def test_each_compiler_gets_a_target_that_it_knows(self):
        glsl, hlsl, slang = self.arguments(["a.frag", "b_ps.hlsl", "c.slang"], "--target-env=vulkan1.4")
        self.assertIn("vulkan1.4", glsl)
        self.assertIn("-fspv-target-env=vulkan1.3", hlsl)
        self.assertEqual(slang[2:4], ["-profile", "spirv_1_6"])

    def test_the_name_gives_the_stage_of_a_slang_file_without_attributes(self):
        save(self.folder / "src/plain.frag.slang", "float4 main() : SV_Target { return 1; }\n")
        save(self.folder / "src/marked.frag.slang", '[shader("fragment")] float4 paint() : SV_Target { return 1; }\n')
        builds = self.first_builds(2, PATH=recorder(self.folder, "slangc"))
        self.assertIn("plain.frag.slang|-entry|main|-stage|fragment|-o|", builds["plain.frag.slang"][0]["message"])
        self.assertIn("marked.frag.slang|-o|", builds["marked.frag.slang"][0]["message"])

    def test_what_dxc_leaves_unlegalized_is_legalized(self):
        module = shader.Shader(tools.TESTS / "cases/hlsl/image-format-attribute.spvasm").build()
        save(self.folder / "dxc.spv", module)
        script = f'#!/bin/sh\nfor last; do :; done\ncp {self.folder}/dxc.spv "$last"\n'
        save(self.folder / "bin/dxc", script).chmod(0o755)
        save(self.folder / "src/a_cs.hlsl", "\n")
        builds = self.first_builds(1, "-Og", "-o", "out", PATH=f"{self.folder}/bin:{os.defpath}")
        self.assertEqual(builds["a_cs.hlsl"], [])
        self.assertIsNone(tools.validation_error((self.folder / "out/a_cs.hlsl.spv").read_bytes(), "vulkan1.3"))
        for flags in (["src/a_cs.hlsl"], ["--unlegalized", "dxc.spv"]):
            linted = tools.run(tools.built("spvopt"), "lint", *flags, cwd=self.folder,
                               env={"PATH": f"{self.folder}/bin:{os.defpath}"})
            self.assertEqual((linted.returncode, linted.stderr), (0, b""))

    def test_no_shell_sees_a_name_or_the_template(self):
        name = "$(touch x); 'a' \"b\" {output} *.frag"
        [words] = self.arguments([name], "--compiler=mine -S{stage} '$HOME > y' -I \"my lib\" --in={input} {output}")
        root = self.folder.resolve()
        self.assertEqual(words[:-1], ["-Sfrag", "$HOME > y", f"-I{root}/my lib", f"--in={root}/src/{name}"])

    def test_other_suffixes(self):
        save(self.folder / "src/ignored.frag", "\n")
        save(self.folder / "src/a.fs", "\n")
        [error] = self.first_builds(1, "--shaders=*.fs, .vs", "--compiler=glslc")["a.fs"]
        self.assertIn("needs a {stage}", error["message"])
        self.assertIn(": 1 shader\n", (self.folder / "watch.log").read_text())

    def assert_rebuilds(self, shader, files, changed, *flags):
        for name, text in files.items():
            save(self.folder / name, text)
        watch = Watch(self, self.folder, "src", "-Ilib", *flags, "--compiler=mine {input} {output}",
                      PATH=recorder(self.folder, "mine"))
        self.assertEqual(watch.build()["name"], shader)
        for name in changed:
            save(self.folder / name, "// changed\n")
            self.assertEqual(watch.build()["name"], shader, name)

    def test_an_include_is_followed_along_every_chain(self):
        files = {"src/a_ps.hlsl": '#include "../one/x.h"\n#include "../two/x.h"\n#if __has_include("maybe.h")\n',
                 "one/x.h": '#include "../common/y.h"\n', "two/x.h": '#include "../common/y.h"\n',
                 "common/y.h": '#include "z.h"\n', "one/z.h": "\n", "two/z.h": "\n", "lib/z.h": "\n"}
        self.assert_rebuilds("a_ps.hlsl", files, ["one/z.h", "two/z.h", "lib/z.h", "src/maybe.h"])

    def test_each_form_of_slangs_import_is_followed(self):
        files = {"src/a.frag.slang": '\ufeffimport deep.my_one;\n__include "two.slang";\n#include "three.h"\n',
                 "src/three.h": "__exported import four;\n", "lib/deep/my-one.slang": "\n", "src/two.slang": "\n",
                 "lib/four.slang": "\n"}
        self.assert_rebuilds("a.frag.slang", files,
                             ["lib/deep/my-one.slang", "src/two.slang", "lib/four.slang", "lib/four.slang-module"])

    def test_a_missing_compiler_is_named(self):
        save(self.folder / "src/a.frag", "\n")
        [error] = self.first_builds(1, PATH=str(self.folder))["a.frag"]
        self.assertRegex(error["message"], "cannot run glslangValidator: .*--compiler")

    def test_a_compiler_that_never_ends_is_stopped(self):
        save(self.folder / "src/a.comp", "held\n")
        compiler = StandIn(self.folder)
        [error] = self.first_builds(1, compiler.flag, "--compile-timeout=0.2")["a.comp"]
        self.assertEqual(error["code"], "compiler-failed")
        self.assertRegex(error["message"], r"stopped after 0\.2 s.*cycle.*--compile-timeout")
        if (compiler.folder / "pid").exists():  # a loaded machine may stop it sooner
            self.assertFalse(is_running(compiler.held_process()))

    def test_glslc(self):
        tools.tool("glslc")
        save(self.folder / "src/good.comp", "#version 460\nvoid main() {}\n")
        save(self.folder / "src/bad.comp", "#version 460\nvoid main() { oops; }\n")
        builds = self.first_builds(2, "--compiler=glslc")
        self.assertEqual(builds["good.comp"], [])
        self.assertEqual(summary(builds["bad.comp"][0]), ("error", "bad.comp", 2, 15, "'oops' : undeclared identifier"))
