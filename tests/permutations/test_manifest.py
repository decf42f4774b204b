"""What a manifest means, and how a wrong one is refused."""

import json

from permutations.project import SHADER, SIX, ProjectTest
from support import samples, tools


class Variants(ProjectTest):
    def test_axes_multiply(self):
        self.manifest(SIX)
        lines = self.build()
        self.assertEqual(self.values(lines), [1130, 1140, 1150, 1230, 1240, 1250])
        line = lines["a.comp@A=2,B=3"]
        self.assertEqual((line["source"], line["defines"], line["output"], line["cached"]),
                         ("a.comp", {"A": 2, "B": 3}, "out/a.comp@A=2,B=3.spv", False))
        self.assertIsNone(tools.validation_error(self.read(line["output"]), "vulkan1.2"))
        self.assertIn(b"value = BASE + A", self.read(line["output"]))
        self.assertEqual(self.spvopt_json(line["output"], "-o", "again.spv")[0]["codeHash"], line["codeHash"])
        self.assertRegex(self.log, r"^6 variants, 6 distinct modules, 0 cache hits, 6 compiled, [\d.]+ s; \d+ \w+ in")

    def test_spec_axes_share_a_compilation(self):
        self.manifest({"source": "a.comp", "axes": {"A": [None, True]}, "specAxes": {"STEPS": list(range(40))}},
                      {"source": "a.comp", "name": "by id", "specAxes": {"7": [9]}})
        lines = self.build("-j3")
        self.assertEqual(self.values(lines), [*range(1000, 1040), *range(1100, 1140), 1009])
        self.assertEqual(lines["a.comp@A=1,STEPS=5"]["specConstants"], {"STEPS": 5})
        self.assertEqual((lines["a.comp@STEPS=5"]["defines"], list(lines)[-1]), ({}, "by id@7=9"))
        self.assertLessEqual(self.compiled(), 3)

    def test_lists_exclusions_and_levels(self):
        self.manifest({"source": "a.comp", "exclude": [{"A": 2, "B": [3, 4]}], "variants": [
                          {"defines": {"B": 3}}, {"defines": {"B": "2 + 2 - 4"}, "specConstants": {"STEPS": 1}},
                          {"name": "plain/one"}]},
                      {"source": "a.comp", "name": "own", "defines": {"A": 7}},
                      axes={"A": [1, 2, 3]}, exclude={"A": 3}, defines={"B": 4}, options={"specConstants": {"7": 0}})
        lines = self.build()
        self.assertEqual(dict(zip(lines, self.values(lines))), {
            "a.comp@A=1,B=3": 1130, "a.comp@A=1,B=2%20+%202%20-%204,STEPS=1": 1065,
            "a.comp@A=2,B=2%20+%202%20-%204,STEPS=1": 1165, "plain/one@A=1": 1140, "own": 1740})

    def test_patterns_folders_and_names(self):
        for name in ("fx/b.comp", "fx/deep/c.comp", "fx/old/d.comp", "fx/.hidden/e.comp", "../else/f.comp"):
            self.write(f"src/{name}", SHADER.encode())
        self.write("src/fx/ready.spv", samples.module(3))
        self.manifest({"source": ["fx/**/*.comp", "fx/b.*", "..\\else\\f.comp", "fx/*.spv"], "skip": "**/old/*"},
                      {"source": "a.comp", "axes": {"A": ["1" + " " * 100 + "+0", "1" + " " * 101 + "+0"]}},
                      include=".")
        names = list(self.build())
        self.assertEqual(names[:4], ["fx/b.comp", "fx/deep/c.comp", "else/f.comp", "fx/ready"])
        self.assertEqual([len(name) for name in names[4:]], [200, 200])
        self.assertEqual(samples.tag_of(self.read("out/fx/ready.spv")), 3)

    def test_stage_language_and_entry_points_reach_the_compiler(self):
        self.write("src/mesh.fx", b"float4 VS() : SV_Position { return 1; } float4 PS() : SV_Target { return 2; }")
        self.write("src/plain.txt", SHADER.encode())
        self.manifest({"source": "mesh.fx", "language": "hlsl", "entries": {"VS": "vert", "PS": "frag"},
                       "shaderModel": "6_2", "axes": {"A": [1]}}, {"source": "plain.txt", "stage": "comp"},
                      compilerFlags={"hlsl": ["-fvk-t-shift 10 0"]})
        self.write("bin/dxc", b"#!/bin/sh\necho \"error: $*\"; exit 1\n").chmod(0o755)
        self.env["PATH"] = f"{self.folder}/bin:{self.env['PATH']}"
        lines = self.build(status=1)
        self.assertTrue(lines["plain.txt"]["ok"])
        for entry, profile in [("VS", "vs_6_2"), ("PS", "ps_6_2")]:
            message = lines[f"mesh.fx@{entry},A=1"]["diagnostics"][0]["message"]
            for words in (f"-T {profile}", f"-E {entry}", "-fvk-t-shift 10 0", "-DA=1"):
                self.assertIn(words, message)

    def test_flags_override_options(self):
        self.manifest({"source": "a.comp", "options": {"debugInfo": "strip", "specConstants": {"7": 1}}})
        self.assertTrue(self.build()["a.comp"]["output"].startswith("out/modules/"))
        lines = self.build("--debug-info=keep", "--specialize=7=2", "-DB=4")
        self.assertEqual((lines["a.comp"]["output"], self.values(lines)), ("out/a.comp.spv", [1042]))

    def test_a_flag_replaces_a_shared_macro_but_no_axis(self):
        self.manifest({"source": "a.comp", "defines": {"A": 1}, "axes": {"B": [None, 2]}})
        self.assertEqual(self.values(self.build("--specialize=7=0", "-DA=3")), [1300, 1320])
        self.build("-DB", status=2)
        self.assertRegex(self.log, r"shaders.json:\d+.* variants differ in B, so -D cannot define it")

    def test_as_people_save_it(self):
        text = json.dumps({"comment": "é", "shaders": [{"source": " a.comp ", "axes": {" A": [1]}}]}, indent=1)
        self.write("src/shaders.json", ("\ufeff\n" + text + " \n\n").replace("\n", " \r\n").encode())
        self.assertEqual(list(self.build()), ["a.comp@A=1"])


class Mistakes(ProjectTest):
    def refuse(self, text, cause):
        self.write("src/shaders.json", text.encode())
        self.assert_usage_error("build", "src/shaders.json", "-o", "out", f"--cache={self.folder}/cache", cause=cause)

    def test_each_has_its_line_and_nothing_is_built(self):
        for members, cause in [
            ('"axis": {}', 'a shader cannot have "axis"; did you mean axes?'),
            ('"axes": {"A": []}', "the axis A has no values"),
            ('"axes": {"A": 1}', "an axis must be an array"),
            ('"axes": {"A": [1, "1"]}', 'the axis A has "1" twice'),
            ('"axes": {"A": [[1]]}', "a value of A must be"),
            ('"axes": {"A": [1], "A": [2]}', '"A" is given twice'),
            ('"axes": {"-o x": [1]}', "\"-o x\" is no macro's name"),
            ('"axes": {"A": [1]}, "specAxes": {"A": [1]}', "A is an axis of both"),
            ('"defines": {"A": "1\\n#pragma"}', '"1\\n#pragma" has a control character'),
            ('"specAxes": {"7": ["1,8=2"]}', "1,8=2 is no value of a spec constant"),
            ('"axes": {"LIGHTS": [1]}, "exclude": [{"LIGHT": 1}]', "an exclusion names LIGHT, which is no axis; did"),
            ('"axes": {"A": [1]}, "exclude": [{"A": 2}]', "the axis A has no value 2"),
            ('"axes": {"A": [1]}, "variants": [{"defines": {"A": 2}}]', "A is an axis"),
            ('"variants": [{"defines": {"A": 0, "A ": 1, "\\u0041": 2}}]', "A is given twice"),
            ('"options": {"debuginfo": "strip"}', 'there is no option "debuginfo"; did you mean debugInfo?'),
            ('"options": {"debugInfo": "none"}', '"debugInfo" must be one of'),
            ('"options": {"pipeline": "Ox"}', ""),
            ('"compiler": "sh"', "a manifest cannot name a program"),
            ('"compilerFlags": ["-o", "elsewhere"]', ""),
            ('"stage": "pixel"', ""),
            ('"include": ["absent"]', "there is no folder absent"),
            ('"skip": 1', '"skip" must be a string'),
            ('"name": "x",}', "this is not JSON"),
        ]:
            with self.subTest(members):
                self.refuse(f'{{"shaders": [{{"source": "a.comp"}},\r\n{{"source": "a.comp",\n{members}}}]}}',
                            f"src/shaders.json:3: {cause}")

    def test_of_the_whole(self):
        for text, cause in [
            ("", "1: this is not JSON"), ("[]", "1: a manifest must be an object"),
            ("{}", '1: a manifest needs "shaders"'),
            ('{"shaders": [\n{}]}', '2: this shader has no "source"'),
            ('{"shaders": [{"source":\n"b.comp"}]}', "2: there is no file b.comp"),
            ('{"shaders": [{"source":\n"*.frag"}]}', "2: no file matches *.frag"),
            ('{"shaders": [{"source": "a.comp"},\n{"source": "*.comp"}]}', "2: two variants would be called a.comp"),
            ('{"shaders": [\n{"source": "a.comp", "axes": {"A": ["x", "X"]}}]}', "2: two variants would be called"),
            ('{"axes": {"A": [1]},\n"exclude": {"B": 1}, "shaders": [{"source": "a.comp"}]}',
             "2: an exclusion names B"),
        ]:
            with self.subTest(text):
                self.refuse(text, f"src/shaders.json:{cause}")

    def test_too_many_variants_are_counted(self):
        for axes, count in [(18, 262144), (70, 2 ** 70)]:
            self.refuse(json.dumps({"shaders": [{"source": "a.comp", "axes": {f"A{i}": [0, 1] for i in range(axes)}}]}),
                        f"this shader has {count} variants, and a manifest may have 200000")

    def test_a_name_cannot_leave_the_folder(self):
        self.manifest({"source": "a.comp", "name": "../../up/x"}, {"source": "a.comp", "name": f"{self.folder}/y"})
        self.assertEqual([line["output"] for line in self.build().values()], ["out/up/x.spv", "out/y.spv"])


class Faults(ProjectTest):
    def test_a_fault_is_reported_once_and_stops_no_other_variant(self):
        self.write("src/lib/base.glsl",
                   b"#define BASE 1000\n#if A == 2\nint x = absent;\n#elif B > 3\n#error no\n#endif\n")
        self.manifest(SIX)
        lines = self.build(status=1)
        self.assertEqual([name for name, line in lines.items() if line["ok"]], ["a.comp@A=1,B=3"])
        self.assertEqual(self.log.count("src/lib/base.glsl:3:9: error: 'absent'"), 1)
        self.assertIn("fails in 3 of 6 variants, all with A=2\n", self.log)
        self.assertIn("fails in 2 of 6 variants, all with A=1, B=4 or 5\n", self.log)
        self.assertIn("6 variants (5 failed)", self.log)

    def test_warnings_are_repeated_by_every_build(self):
        self.write("src/a.comp", b"#version 460\nlayout(local_size_x = 64) in;\n"
                                 b"void main() { if (A == 1 && gl_LocalInvocationIndex > 3) barrier(); }\n")
        self.manifest({"source": "a.comp", "axes": {"A": [1], "B": [1, 2]}})
        for out in ("out", "out", "elsewhere"):
            self.build(out=out)
            self.assertRegex(self.log, r"^src/a.comp:3:.*\[divergent-barrier\]\n(.*\n)*.*occurs in all 2 variants")
        self.build("-Werror", status=1)

    def test_a_missing_compiler_is_one_fault(self):
        self.manifest(SIX)
        self.build("--compiler=absent-compiler {input} {output}", status=1)
        self.assertEqual(self.log.count("cannot run absent-compiler"), 1)
