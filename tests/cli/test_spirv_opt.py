"""spirv-opt's command line, and the flags for finding faults."""

import re

from command import CommandTest
from support import samples, spvopt, tools
from support.daemon import module_of, optimize_request

SHADER = """#version 460
#extension GL_EXT_debug_printf : require
layout(constant_id = 1) const int COUNT = 2;
layout(constant_id = 2) const float SCALE = 1.0;
layout(constant_id = 3) const bool LOUD = true;
layout(std430, binding = 0) buffer Data { int x; float y; };
int twice(int value) { return value + value; }
void main()
{
    x = twice(x) * COUNT;
    y *= SCALE;
    if (LOUD) debugPrintfEXT("x is %d", x);
}
"""
PATHS = ["in.spv", "-o", "out.spv"]
# spirv-opt names these among the passes of its presets, and takes no flag of that name itself.
PASSES_WITHOUT_FLAG = {"interp-fixup", "dedupe-interlock-invocation"}


class FlagTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in.spv", samples.module())

    def passes(self, *flags):
        return [step["name"] for step in self.spvopt_json(*flags, *PATHS)[0]["stats"]["passes"]]

    def output(self, *flags):
        return self.spvopt(*flags, "in.spv", "-o", "-").stdout


class Table(FlagTest):
    def listed(self):
        rows = map(str.split, self.spvopt("--list-spirv-opt-flags").stdout.decode().splitlines())
        return {flag: (status, meaning) for flag, status, *meaning in rows}

    def test_it_has_every_flag_of_spirv_opt(self):
        shown = tools.run(tools.tool("spirv-opt"), "--help").stdout.decode()
        flags = set(re.findall(r"^  (-[-\w]+)", shown, re.MULTILINE))
        self.assertIn("--ccp", flags)
        self.assertEqual(flags - set(self.listed()), set())

    def test_no_pass_of_its_presets_is_refused(self):
        listed = self.listed()
        for preset in ["-O", "-Os", "--legalize-hlsl"]:
            report = tools.run(tools.tool("spirv-opt"), preset, "--time-report", *PATHS, cwd=self.folder).stderr
            names = set(re.findall(r"^ *([a-z][-a-z]+?)(?:-pass)?(?:=\d+)? ", report.decode(), re.MULTILINE))
            self.assertIn("merge-return", names)
            for name in names - PASSES_WITHOUT_FLAG:
                self.assertIn(listed[f"--{name}"][0], ["mapped", "implied"], name)

    def test_each_flag_does_what_its_row_says(self):
        module = samples.module()
        self.write("in.spv", module[:5] + b"\3" + module[6:])  # the Vulkan memory model needs SPIR-V 1.3
        shown = self.spvopt("--help").stdout.decode()
        for flag, (status, meaning) in self.listed().items():
            with self.subTest(flag=flag):
                if status == "native":
                    self.assertRegex(shown, rf" {flag}\b")
                elif status == "refused":
                    for spelling in [flag, f"{flag}=1"]:
                        self.assert_usage_error(spelling, *PATHS, cause=f"{flag} is a flag of spirv-opt")
                else:
                    given, meant = (["1:2"], ["1=2"]) if meaning == ["--spec-defaults"] else ([], [])
                    given += ["0:0"] * (flag == "--convert-to-sampled-image")
                    self.assertEqual(self.spvopt_json(flag, *given, *PATHS), self.spvopt_json(*meaning, *meant, *PATHS))

    def test_arguments(self):
        self.assertEqual(self.passes("--scalar-replacement=0", "--reduce-load-size=0.5", "--scalar-replacement=100"),
                         ["scalar-replacement", "simplify", "scalar-replacement"])
        for flag, cause in [("--scalar-replacement=-1", "whole number"), ("--reduce-load-size=x", "number"),
                            ("--ccp=1", "takes no value"), ("--max-id-bound=", "whole number"),
                            ("--set-spec-const-default-value=1=2", "ID:VALUE"), ("--specialize==1", "ID=VALUE")]:
            with self.subTest(flag=flag):
                self.assert_usage_error(flag, *PATHS, cause=cause)

    def test_without_an_input_stdin_is_read(self):
        self.assertEqual(samples.tag_of(self.spvopt("-o", "-", stdin=samples.module(5)).stdout), 5)

    def test_max_id_bound(self):
        bound = int.from_bytes(self.output()[12:16], "little")
        self.assertEqual(self.output(f"--max-id-bound={bound}"), self.output())
        self.assertIn(b"[too-many-ids]", self.spvopt(f"--max-id-bound={bound - 1}", *PATHS, status=1).stderr)

    def test_a_module_beyond_the_grammar_is_passed_on_only_if_that_will_do(self):
        module = samples.module() + (1 << 16 | 8190).to_bytes(4, "little")
        self.write("in.spv", module)
        self.assertEqual(self.output("-O"), module)
        for flag in ["--strip-nonsemantic", "--debug-info=lines", "--debug-info=split",
                     "--specialize=1=1", "--spec-defaults=1=1", "--freeze-spec-const", "--legalize-hlsl",
                     "--source-prefix-map=/a=/b"]:
            with self.subTest(flag=flag):
                self.assertRegex(self.spvopt(flag, *PATHS, status=1).stderr, rb"error: .*\[unknown-to-grammar\]")


class FlagFiles(FlagTest):
    def test_the_flags_stand_where_the_file_is_named(self):
        for text in [b"--merge-return\n--ssa-rewrite\n", b"--merge-return --ssa-rewrite",
                     b"\xef\xbb\xbf# it's a comment\r\n\r\n  --merge-return \t# another\r\n\t--ssa-rewrite\xc2\xa0\r\n",
                     b"--merge-return\r#--ccp\r--passes 'ssa-rewrite '\r"]:
            with self.subTest(text=text):
                self.write("flags", text)
                self.assertEqual(self.passes("--passes=inline", "-Oconfig=flags", "--passes=adce"),
                                 ["inline", "merge-return", "ssa-rewrite", "adce"])

    def test_faults_are_located(self):
        for text, cause in [(b"-O\n\n--loop-fusion=2\n", "flags:3: --loop-fusion"), (b"ccp", "flags:1: 'ccp' is not"),
                            (b"-Oconfig=flags", "flags:1: -Oconfig cannot"), (b'\n--passes="adce', "flags:2: a quote"),
                            (b"--target-env", "needs a value"), ("-O".encode("utf-16"), "UTF-16")]:
            with self.subTest(text=text):
                self.write("flags", text)
                self.assert_usage_error("-Oconfig=flags", *PATHS, cause=cause)
        self.assert_usage_error("-Oconfig=missing", *PATHS, cause="cannot read the -Oconfig file missing")


class RealShader(FlagTest):
    def setUp(self):
        super().setUp()
        self.write("in.comp", SHADER.encode())
        tools.run(tools.tool("glslang"), "-V", "-gVS", "in.comp", "-o", "in.spv", cwd=self.folder)

    def assembly(self, *flags):
        output = self.output(*flags)
        self.assertIsNone(tools.validation_error(output))
        return tools.disassemble(output)

    def test_the_strip_flags_keep_their_meanings(self):
        for flags, kept in [(["--strip-debug"], {"NonSemantic.DebugPrintf"}), (["--strip-nonsemantic"], {"OpName"}),
                            (["--strip-reflect"], {"OpName"}), (["--strip-debug", "--strip-nonsemantic"], set())]:
            with self.subTest(flags=flags):
                found = re.findall(r"NonSemantic[.\w]+|OpName|OpLine|#version", self.assembly(*flags))
                self.assertEqual(set(found), kept)

    def test_new_defaults_come_before_freezing(self):
        flags = ["--set-spec-const-default-value", " 1:77  2:0.25", "--strip-debug"]
        self.assertRegex(self.assembly(*flags), r"(?s)OpSpecConstant %int 77.*OpSpecConstant %float 0.25")
        self.assertEqual(self.output(*flags, "--freeze-spec-const"),
                         self.output("--specialize=1=77,2=0.25", "--specialize=3=true", "--strip-debug"))

    def test_requests_give_the_same_values_in_json(self):
        daemon = self.start_daemon()
        client, module = daemon.connect(), self.read("in.spv")
        flags = ["-O", "--specialize=1=9,1=-7,3=false", "--spec-defaults=2=0.5", "--rewrite-limit=12", "--strict-float"]
        expected = self.output(*flags)
        self.assertEqual(self.output(f"--connect={daemon.address}", *flags), expected)
        for values in [{"1": -7, "3": False}, {"1": -7.0, "3": "false"}, {"1": "0xfffffff9", "3": False}]:
            request = optimize_request(module, specConstants=values, specDefaults={"2": 0.5}, rewriteLimit=12,
                                       strictFloat=True)
            self.assertEqual(module_of(client.ask(request)), expected)
        for params, cause in [({"specConstants": "1=2"}, "an object"), ({"specConstants": {"1": 10**15}}, "a string"),
                              ({"specConstants": {"1": "2,3=true"}}, "cannot hold"), ({"rewriteLimit": -1}, "whole"),
                              ({"specConstants": {"1": None}}, "a boolean"), ({"specConstants": {"1x": 1}}, "1x=1"),
                              ({"sourcePrefixMap": "a=b"}, "array"), ({"sourcePrefixMap": ["a"]}, "OLD=NEW")]:
            with self.subTest(params=params):
                self.assert_error(client.ask(optimize_request(module, **params)), -32602, cause)

    def test_each_rewrite_limit_gives_a_valid_module_and_names_the_pass(self):
        steps = self.spvopt_json("-O", *PATHS)[0]["stats"]["passes"]
        makers = [step["name"] for step in steps for _ in range(step["rewrites"])]
        self.assertGreater(len(set(makers)), 2)
        for limit, maker in enumerate(makers, 1):
            [report] = self.spvopt_json("-O", "--validate-after-all", f"--rewrite-limit={limit}", *PATHS)
            self.assertEqual(sum(step["rewrites"] for step in report["stats"]["passes"]), limit)
            self.assertIn(f"made by {maker},", report["diagnostics"][-1]["message"])
        self.assertEqual(self.read("out.spv"), self.output("-O"))
        self.assertEqual(self.output("-O", "--rewrite-limit=0"), self.output())
        remark = self.spvopt("-O", "--rewrite-limit=9999", *PATHS).stderr.decode()
        self.assertIn(f"makes {len(makers)} rewrites", remark)

    def test_print_all_shows_each_step_and_changes_nothing(self):
        result = self.spvopt("--print-all", "--passes=inline,adce", "in.spv", "-o", "-")
        self.assertEqual(result.stdout, spvopt.optimize(self.read("in.spv"), "--passes=inline,adce"))
        _, *dumps = result.stderr.decode().split("; IR ")
        self.assertEqual([dump.split("\n")[0] for dump in dumps],
                         ["before pass inline", "before pass adce", "after last pass"])
        self.assertEqual(["OpFunctionCall" in dump for dump in dumps], [True, False, False])
        for line in [r'OpEntryPoint GLCompute %\d+\.main "main"', r"%\d+\.COUNT = OpSpecConstant i32 2  ; SpecId 1",
                     r"OpAccessChain %\d+ %\d+ i32\(1\)", r"OpBranchConditional %\d+\.LOUD -> %\d+, %\d+"]:
            self.assertRegex(dumps[-1], line)

    def test_time_report_has_a_row_for_each_stage(self):
        report = self.spvopt("--time-report", "--passes=inline,adce", *PATHS).stderr.decode()
        self.assertEqual(re.findall(r"^(\S+) +[\d.]+ +[\d.]+ +\d+$", report, re.MULTILINE),
                         ["read", "lint", "inline", "adce", "write"])

    def test_watching_needs_this_process(self):
        for flag in ["--time-report", "--print-all"]:
            self.assert_usage_error(flag, "--connect=unix:none.sock", *PATHS, cause=f"{flag} watches")
            self.assertIn(b"in.spv", self.spvopt(flag, *PATHS, env={"SPVOPT_SERVER": "unix:none.sock"}).stderr)

    def test_list_passes_shows_settings_and_presets(self):
        listing = self.spvopt("--list-passes").stdout.decode()
        self.assertRegex(listing, r"(?m)^inline  .* \{budget=\d+,")
        preset = re.search(r"(?m)^O +Preset: (.*)$", listing)
        assert preset
        self.assertEqual(self.output(f"--passes={preset[1]}"), self.output("-O"))
