"""Lines alone, debug twins, the prefix map, and symbolize."""

import base64
import hashlib
import json
import re

from command import CommandTest
from support import quotes, samples, spirv, spvopt, tools
from support.daemon import module_of, optimize_request, request

LIBRARY = """int mix_bits(int value)
{
    return value ^ 0x5a5a;
}
int scramble(int value)
{
    int mixed = mix_bits(value);
    return mixed * 3;
}
"""
SHADER = """#version 460
#extension GL_GOOGLE_include_directive : require
#include "library.glsl"
layout(std430, binding = 0) buffer Data { int x, y; };
void main()
{
    y = scramble(x);
}
"""
CHAIN = [("mix_bits", "library.glsl", 3), ("scramble", "library.glsl", 7), ("main", "main.comp", 7)]
SPLIT = ["-O", "--debug-info=split"]
XOR = 198


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def place_of_xor(module):
    words, offset, index = spirv.read_words(module), 5, 0
    while words[offset] & 0xffff != XOR:
        offset, index = offset + (words[offset] >> 16), index + 1
    return {"id": words[offset + 2], "instructionIndex": index, "wordOffset": offset}


def chain_of(result):
    return [(frame["function"], frame["file"].split("/")[-1], frame["line"]) for frame in result["frames"]]


class SymbolsTest(CommandTest):
    def compile(self, output="in.spv", flags=("-gVS",), source=SHADER, folder="src"):
        self.write(f"{folder}/library.glsl", LIBRARY.encode())
        path = self.write(f"{folder}/main.comp", source.encode())
        tools.run(tools.tool("glslang"), "-V", *flags, f"-I{path.parent}", path, "-o", "main.spv", cwd=path.parent)
        return self.write(output, self.read(f"{folder}/main.spv")).read_bytes()

    def symbolize(self, *arguments, status=0):
        output = self.spvopt("symbolize", "--json", *arguments, status=status).stdout
        return [json.loads(line) for line in output.splitlines()]


class Twins(SymbolsTest):
    def test_lines_keeps_the_call_chain_and_no_variable(self):
        module = self.compile()
        output = spvopt.optimize(module, "-O", "--debug-info=lines")
        self.assertIsNone(tools.validation_error(output))
        self.assertEqual(spvopt.strip(output), spvopt.optimize(module, "-O", "--debug-info=strip"))
        self.assertEqual(set(re.findall(r"Debug(?:Line|InlinedAt|Value|Declare|LocalVariable)\b",
                                        tools.disassemble(output))), {"DebugLine", "DebugInlinedAt"})

    def test_a_missing_twin_is_reported_and_a_stale_one_is_named_and_kept(self):
        self.write("plain.spv", spvopt.strip(samples.module()))
        self.assertRegex(self.spvopt(*SPLIT, "plain.spv", "-o", "k.spv").stderr, rb"^[^\n]*\[missing-twin\]\n$")
        self.compile()
        self.assertEqual(self.spvopt(*SPLIT, "in.spv", "-o", "k.spv").stderr, b"")
        twin = self.read("k.dbg.spv")
        self.assertNotIn(b"note:", self.spvopt("--debug-info=split", "k.spv", "-o", "k.spv").stderr)
        for flags in [[], [f"--connect={self.start_daemon().address}"]]:
            self.assertIn(b"note: k.dbg.spv is left as it was, and is not this module's twin",
                          self.spvopt(*SPLIT, *flags, "plain.spv", "-o", "k.spv").stderr)
        self.assertEqual(self.read("k.dbg.spv"), twin)
        self.spvopt(*SPLIT, "-Werror=missing-twin", "plain.spv", "-o", "k.spv", status=1)

    def test_the_twin_has_the_shipped_code_and_its_hash(self):
        for flags, mark in [(["-gVS"], 'OpString "{}"'), (["-g"], 'OpSourceExtension "spvopt codeHash {}"'),
                            (["-g", "--target-env", "vulkan1.1"], 'OpModuleProcessed "spvopt codeHash {}"')]:
            for names in [[], ["--keep-names"]]:
                with self.subTest(flags=flags, names=names):
                    module = self.compile(flags=flags)
                    (self.folder / "x.dbg.spv").unlink(missing_ok=True)
                    [report] = self.spvopt_json(*SPLIT, *names, "in.spv", "-o", "x.spv")
                    shipped, twin = self.read("x.spv"), self.read("x.dbg.spv")
                    self.assertEqual(shipped, spvopt.optimize(module, "-O", "--debug-info=strip", *names))
                    self.assertEqual(spvopt.optimize(twin, "--debug-info=strip", *names), shipped)
                    self.assertEqual((report["codeHash"], report["debugHash"], report["debugOutput"]),
                                     (sha256(spvopt.strip(shipped)), sha256(twin), "x.dbg.spv"))
                    self.assertIsNone(tools.validation_error(twin))
                    self.assertIn(mark.format(report["codeHash"]), tools.disassemble(twin))

    def test_a_twin_that_is_split_again_has_only_the_new_hash(self):
        for flags in [["-gVS"], ["-g"]]:
            self.compile(flags=flags)
            for old_twin in self.folder.glob("*.dbg.spv"):
                old_twin.unlink()
            [first] = self.spvopt_json("--debug-info=split", "in.spv", "-o", "a.spv")
            [second] = self.spvopt_json(*SPLIT, "a.dbg.spv", "-o", "b.spv")
            assembly = tools.disassemble(self.read("b.dbg.spv"))
            self.assertEqual([assembly.count(report["codeHash"]) for report in (first, second)], [0, 1])
            self.assertEqual(assembly.count("DebugBuildIdentifier"), int(flags == ["-gVS"]))

    def test_splitting_in_place_twice_keeps_the_twin(self):
        for names in [[], ["--keep-names"]]:
            self.compile()
            self.spvopt(*SPLIT, *names, "in.spv", "-o", "in.spv")
            twin = self.read("in.dbg.spv")
            self.assertNotIn("debugHash", self.spvopt_json(*SPLIT, *names, "in.spv", "-o", "in.spv")[0])
            self.assertEqual(self.read("in.dbg.spv"), twin)

    def test_a_twin_of_names_alone_does_not_replace_a_full_one(self):
        remote = f"--connect={self.start_daemon().address}"
        for first, flags, note in [("-O", [], b"has other names"), ("-O", [remote], b"has other names"),
                                   ("--passes=adce", [], b"is not this module's twin")]:
            with self.subTest(first=first, flags=flags):
                self.compile()
                self.spvopt(first, "--debug-info=split", "--keep-names", "in.spv", "-o", "in.spv")
                before = self.contents()
                self.spvopt(*SPLIT, *flags, "-Werror", "in.spv", "-o", "in.spv", status=1)
                self.assertEqual(self.contents(), before)
                self.assertIn(note, self.spvopt(*SPLIT, *flags, "in.spv", "-o", "in.spv").stderr)
                self.assertEqual(self.read("in.dbg.spv"), before["in.dbg.spv"])

    def test_a_build_without_debug_info_replaces_only_the_twin_of_other_code(self):
        debug_build = self.compile()
        self.spvopt(*SPLIT, "in.spv", "-o", "x.spv")
        twin = self.read("x.dbg.spv")
        self.compile(flags=[])
        self.assertEqual(self.spvopt(*SPLIT, "in.spv", "-o", "x.spv").stderr, b"")
        self.assertEqual(self.read("x.dbg.spv"), twin)

        self.compile(flags=[], source=SHADER.replace("(x)", "(x + 1)"))
        self.spvopt(*SPLIT, "in.spv", "-o", "x.spv")
        self.assertEqual(len(self.symbolize("x.spv", "--symbols=.", "%1")), 1)
        self.write("y.dbg.spv", debug_build)
        self.assertIn(b"y.dbg.spv is left as it was", self.spvopt(*SPLIT, "in.spv", "-o", "y.spv").stderr)
        self.assertEqual(self.read("y.dbg.spv"), debug_build)

    def test_a_twin_of_lines_alone_replaces_only_the_full_twin_of_other_code(self):
        self.compile()
        self.spvopt(*SPLIT, "in.spv", "-o", "x.spv")
        twin = self.read("x.dbg.spv")
        self.spvopt("--debug-info=lines", "in.spv", "-o", "lines.spv")
        self.compile("oplines.spv", flags=["-g"])
        for name in ["lines.spv", "oplines.spv"]:
            self.assertRegex(self.spvopt(*SPLIT, name, "-o", "x.spv").stderr,
                             rb"\[missing-twin\]\n.*x.dbg.spv is left as it was, and has variables")
            self.assertEqual(self.read("x.dbg.spv"), twin)

        self.compile(flags=["-g"], source=SHADER.replace("(x)", "(x + 1)"))
        self.assertEqual(self.spvopt(*SPLIT, "in.spv", "-o", "x.spv").stderr, b"")
        self.assertEqual(len(self.symbolize("x.spv", "--symbols=.", "%1")), 1)

    def test_the_old_identifier_takes_its_storage_path_along(self):
        text = tools.disassemble(self.compile())
        imported = re.search(r'(%\w+) = OpExtInstImport "NonSemantic', text)[1]
        text = text.replace("OpName", '%old = OpString "old identifier"\n%path = OpString "old path"\nOpName', 1)
        self.write("in.spvasm", text.replace("%main = OpFunction", f"""
            %identifier = OpExtInst %void {imported} DebugBuildIdentifier %old %uint_0
            %storage = OpExtInst %void {imported} DebugStoragePath %path
            %main = OpFunction""").encode())
        tools.run(tools.tool("spirv-as"), "--target-env", "spv1.0", "in.spvasm", "-o", "in.spv", cwd=self.folder)
        self.assertIn(b"old path", spvopt.optimize(self.read("in.spv"), "-O"))
        self.spvopt(*SPLIT, "in.spv", "-o", "x.spv")
        self.assertNotRegex(self.read("x.dbg.spv"), b"old identifier|old path")

    def test_nothing_ships_if_its_twin_cannot_be_written(self):
        self.write("in.spv", samples.module())
        (self.folder / "out.dbg.spv").mkdir()
        self.assert_usage_error(*SPLIT, "in.spv", "-o", "out.spv", cause="cannot write out.dbg.spv")

    def test_usage_errors(self):
        self.write_samples({"a": 1, "a.spv": 2})
        self.assert_usage_error(*SPLIT, "a", "-o", "-", cause="add --symbols=DIR")
        self.assert_usage_error("--symbols=s", "a", "-o", "b", cause="--debug-info=split")
        self.assert_usage_error(*SPLIT, "a", "a.spv", "-o", "out/", cause="same output out/a.dbg.spv")
        self.assert_usage_error("--source-prefix-map=/a", "a", "-o", "b", cause="OLD=NEW")

    def test_a_daemon_gives_the_same_files(self):
        self.compile()
        flags = [*SPLIT, f"--source-prefix-map={self.folder}=/a", "--source-prefix-map=/b=/c", "in.spv"]
        self.spvopt(*flags, "--symbols=here/symbols", "-o", "here/")
        self.spvopt(f"--connect={self.start_daemon().address}", *flags, "--symbols=there/symbols", "-o", "there/")
        self.assertEqual(len(self.contents("here")), 2)
        self.assertEqual(self.contents("here"), self.contents("there"))


class PrefixMap(SymbolsTest):
    def test_twins_from_two_machines_are_equal(self):
        padding = "// é, so that the text takes several instructions\n" * 6000
        for flags in [["-gVS"], ["-g"], ["-g", "--target-env", "vulkan1.1"]]:
            with self.subTest(flags=flags):
                twins = []
                for folder in ["ann", "bartholomew/work"]:
                    root = self.folder / folder
                    self.compile(flags=flags, source=f'{SHADER}{padding}#line 1 "{root}/more.glsl"\n', folder=folder)
                    self.spvopt(*SPLIT, f"--source-prefix-map={root}=/project", "in.spv", "-o", "x.spv")
                    twins.append(self.read("x.dbg.spv"))
                self.assertTrue(twins[0] == twins[1])
                self.assertIsNone(tools.validation_error(twins[0]))
                self.assertIn(b'#line 1 "/project/more.glsl"', twins[0])
                self.assertIn(b"/project/library.glsl\0", twins[0])
                self.assertEqual(tools.disassemble(twins[0]).count("// é"), 6000)

    def test_rules(self):
        for path, rules, expected in [
            (b"/src/a.glsl", ["/src=/x"], b"/x/a.glsl"),
            (b"/src/a.glsl", ["/src/="], b"a.glsl"),
            (b"/src2/a.glsl", ["/src=/x"], b"/src2/a.glsl"),
            (b"/home/src/a.glsl", ["/src=/x"], b"/home/src/a.glsl"),
            (b"/src/lib/a.glsl", ["/src=/x", "/src/lib=/y", "/y=/z"], b"/y/a.glsl"),
            (b"C:\\src\\a.hlsl", ["C:/src/=x/"], b"x/a.hlsl"),
            (b"C:\\Src\\A.hlsl", ["c:/src/=x/"], b"x/A.hlsl"),
            (b"/Src/a.glsl", ["/src=/x"], b"/Src/a.glsl"),
            (b"/a=b/c.glsl", ["/a=b=/x"], b"/x/c.glsl"),
        ]:
            with self.subTest(path=path, rules=rules):
                module = samples.module().replace(samples.instruction("String", samples.FILE, b"sample.comp"),
                                                  samples.instruction("String", samples.FILE, path))
                output = spvopt.optimize(module, *(f"--source-prefix-map={rule}" for rule in rules))
                self.assertEqual([string.string() for string in spirv.Module(output).all("OpString")],
                                 [expected.decode()])


class Symbolize(SymbolsTest):
    def test_each_kind_of_location_with_and_without_names(self):
        self.compile()
        for names in [[], ["--keep-names"]]:
            [report] = self.spvopt_json(*SPLIT, *names, "in.spv", "-o", "x.spv")
            place = place_of_xor(self.read("x.spv"))
            locations = [f"%{place['id']}", f"index:{place['instructionIndex']}", f"offset:{place['wordOffset']:#x}",
                         f"wordOffset={place['wordOffset'] + 4}"]
            for shipped in ["x.spv", report["codeHash"], report["codeHash"][:12].upper()]:
                with self.subTest(names=names, shipped=shipped):
                    [match] = self.symbolize(shipped, "--symbols=.", *locations)
                    self.assertEqual([chain_of(result) for result in match["results"]], [CHAIN] * 4)

    def test_each_twin_of_the_same_code_is_kept_and_listed(self):
        self.compile("in/a.spv")
        self.compile("in/b.spv", source=SHADER.replace("void main", "\n\nvoid main"))
        self.compile("in/other.spv", source=SHADER.replace("(x)", "(x + 1)"))
        for _ in range(2):
            self.spvopt(*SPLIT, "--symbols=symbols", "in", "-o", "out/")
        self.assertEqual((len(self.contents("symbols")), len(self.contents("out"))), (3, 3))
        number = place_of_xor(self.read("out/a.spv"))["id"]
        matches = self.symbolize("out/a.spv", "--symbols", "symbols", f"id:{number}")
        self.assertEqual(sorted(chain_of(match["results"][0])[-1][2] for match in matches), [7, 9])

    def test_offsets_count_the_names_of_the_given_file(self):
        self.compile("a.spv")
        self.compile("b.spv", source=SHADER.replace("Data", "DataWithAMuchLongerName" * 3))
        self.spvopt(*SPLIT, "--keep-names", "--symbols=symbols", "a.spv", "b.spv", "-o", "out/")
        offset = place_of_xor(self.read("out/a.spv"))["wordOffset"]
        matches = self.symbolize("out/a.spv", "--symbols=symbols", f"offset:{offset}")
        self.assertEqual([chain_of(match["results"][0]) for match in matches], [CHAIN] * 2)

    def test_the_text(self):
        self.compile()
        self.spvopt(*SPLIT, f"--source-prefix-map={self.folder}/src/=", "in.spv", "-o", "out/")
        number = place_of_xor(self.read("out/in.spv"))["id"]
        result = self.spvopt("symbolize", "out/in.spv", "--symbols=out", f"%{number}", "index:0", "%9999", status=1)
        self.assertEqual(result.stdout.decode().splitlines(), [
            "out/in.dbg.spv", f"  id {number}: OpBitwiseXor", "    in mix_bits at library.glsl:3",
            "    inlined into scramble at library.glsl:7", "    inlined into main at main.comp:7",
            "  instructionIndex 0: OpCapability, outside functions", "  id 9999: not in the module"])

    def test_plain_lines_give_one_frame(self):
        self.compile(flags=["-g"])
        self.spvopt(*SPLIT, "in.spv", "-o", "x.spv")
        [match] = self.symbolize("x.spv", "--symbols=.", f"%{place_of_xor(self.read('x.spv'))['id']}")
        self.assertEqual(chain_of(match["results"][0]), [("main", "library.glsl", 3)])

    def test_a_module_with_its_own_debug_info_needs_no_twin(self):
        self.compile()
        self.compile("core.spv", flags=("-g",))
        self.spvopt("-O", "in.spv", "-o", "kept.spv")
        self.spvopt("-O", "--debug-info=lines", "in.spv", "-o", "lines.spv")
        self.spvopt(*SPLIT, "in.spv", "-o", "x.spv")
        for module, chain in [("in.spv", CHAIN[:1]), ("core.spv", CHAIN[:1]), ("kept.spv", CHAIN), ("lines.spv", CHAIN),
                              ("x.dbg.spv", CHAIN)]:
            with self.subTest(module=module):
                [match] = self.symbolize(module, *(f"{k}:{v}" for k, v in place_of_xor(self.read(module)).items()))
                self.assertEqual([chain_of(result) for result in match["results"]], [chain] * 3)

    def test_an_instructions_text_is_a_location(self):
        self.compile()
        self.spvopt(*SPLIT, "--keep-names", "in.spv", "-o", "x.spv")
        code_hash = sha256(spvopt.strip(self.read("x.spv")))
        texts = {text.split()[0 if text[0] == "O" else 2]: text for text in quotes.of_code(self.read("x.spv"))}
        for shipped in ("x.spv", code_hash, "x.dbg.spv"):
            with self.subTest(shipped=shipped):
                [match] = self.symbolize(shipped, "--symbols=.", texts["OpBitwiseXor"], f" {texts['OpStore']}\r")
                self.assertEqual([chain_of(result) for result in match["results"]], [CHAIN, CHAIN[-1:]])

    def test_failures_say_why(self):
        self.compile()
        self.compile("plain.spv", flags=())
        self.spvopt(*SPLIT, "in.spv", "-o", "x.spv")
        for arguments, status, cause in [
            (["0" * 64, "--symbols=.", "%1"], 1, "no debug twin"),
            (["plain.spv", "--symbols=.", "%1"], 1, "has no lines of its own"),
            (["x.spv", "--symbols=.", "OpStore %9998 %9999"], 1, "is in no function of"),
            (["x.spv", "--symbols=.", "OpStore %x %y"], 2, "not a location"),
            ([], 2, "a log on stdin"),
            (["--symbols=.", "--json"], 2, "--json needs a module"),
            (["missing.spv", "--symbols=.", "%1"], 2, "cannot read it"),
            (["x.spv", "--symbols=missing", "%1"], 2, "cannot read the folder"),
            (["x.spv", "%1"], 2, "--symbols=DIR"),
            (["x.spv", "--symbols=.", "12"], 2, "'12' is not a location"),
            (["x.spv", "--symbols=.", "id:4294967296"], 2, "not a location"),
        ]:
            with self.subTest(arguments=arguments):
                self.assertIn(cause, self.spvopt("symbolize", *arguments, status=status).stderr.decode())

    def test_the_method(self):
        module, client = self.compile(), self.start_daemon().connect()
        for names in [False, True]:
            reply = client.ask(optimize_request(module, debugInfo="split", keepNames=names))
            twin = reply["result"]["debugModule"]
            self.assertEqual(reply["result"]["debugHash"], sha256(base64.b64decode(twin)))
            locations = [{kind: number} for kind, number in place_of_xor(module_of(reply)).items()]
            result = client.ask(request("symbolize", {"module": twin, "locations": locations}))["result"]
            self.assertEqual([chain_of(each) for each in result["results"]], [CHAIN] * 3)
            self.assertEqual(result["codeHash"], reply["result"]["codeHash"])

        nameless = [{"wordOffset": place_of_xor(spvopt.strip(module_of(reply)))["wordOffset"]}, {"wordOffset": 0}]
        result = client.ask(request("symbolize", {"module": twin, "locations": nameless, "keepNames": False}))["result"]
        self.assertEqual([chain_of(each) for each in result["results"]], [CHAIN, []])

        for params, code, cause in [
            ({"locations": None}, -32602, '"locations"'),
            ({"locations": [{"id": 1, "wordOffset": 5}]}, -32602, "one of"),
            ({"locations": [{"id": -1}]}, -32602, "whole number"),
            ({"locations": [{"id": 1}] * 65537}, -32011, "maxLocations"),
            ({"keepNames": 1}, -32602, "keepNames"),
            ({"location": []}, -32602, '"location"'),
            ({"module": None}, -32602, "base64"),
            ({"module": base64.b64encode(module).decode()}, -32010, "not a debug twin"),
            ({"module": base64.b64encode(spvopt.strip(module)).decode()}, -32010, "no debug info"),
        ]:
            with self.subTest(cause=cause):
                self.assert_error(client.ask(request("symbolize", {"module": twin, "locations": [], **params})),
                                  code, cause)
        self.assert_error(client.ask(request("symbolize")), -32602)
        self.assertEqual(client.status()["workers"]["died"], 0)
