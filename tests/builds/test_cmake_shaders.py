"""spvopt_add_shaders, built with Ninja in a project whose paths have spaces."""

import os
import re
import shutil

from cli.command import CommandTest
from support import samples, tools

PRELUDE = f"""
cmake_minimum_required(VERSION 3.21)
project(shaders NONE)
add_executable(spvopt::command IMPORTED)
set_target_properties(spvopt::command PROPERTIES IMPORTED_LOCATION "{tools.BUILD_DIR}/spvopt")
include("{tools.ROOT}/clients/cmake/SpvoptShaders.cmake")
"""


class AddShaders(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(tools.TESTS / "builds/consumer/shaders", self.folder / "my game/shaders")

    def configure(self, calls, generator="Ninja", check=True):
        self.write("my game/CMakeLists.txt", (PRELUDE + calls).encode())
        return tools.run(tools.tool("cmake"), "-S", "my game", "-B", "out dir", "-G", generator,
                         f"-DCMAKE_MAKE_PROGRAM={tools.tool('ninja')}", f"-DSPVOPT_GLSLANG={tools.tool('glslang')}",
                         cwd=self.folder, check=check)

    def build(self, *flags, check=True):
        """Gives the steps that ran."""
        result = tools.run(tools.tool("ninja"), "-C", self.folder / "out dir", *flags, env={"SPVOPT_SERVER": ""},
                           check=check)
        self.log = (result.stdout + result.stderr).decode()
        self.assertEqual(result.returncode == 0, check, self.log)
        return sorted(" ".join(step) for step in re.findall(r"\] (Compiling|Optimizing) shader (.*)", self.log))

    def edit(self, name, text):
        """Writes until the file is newer than the build, because the clock of a file system is coarse."""
        path = self.folder / "my game/shaders" / name
        newest = max(each.stat().st_mtime_ns for each in (self.folder / "out dir").rglob("*"))
        while path.write_text(text) and path.stat().st_mtime_ns <= newest:
            os.sched_yield()

    def test_an_edit_rebuilds_exactly_what_includes_it(self):
        self.configure("""spvopt_add_shaders(game SOURCES shaders/sky.frag shaders/post/copy.frag DEBUG_INFO split
                          BASE_DIRECTORY shaders OUTPUT_DIRECTORY assets INCLUDE_DIRECTORIES shaders/include
                          DEFINITIONS "GAIN=(1.0 + 2.5)" OUTPUTS_VARIABLE modules)
                          file(GENERATE OUTPUT modules.txt CONTENT "${modules}")""")
        self.assertEqual(len(self.build()), 4)
        self.assertEqual(sorted(self.contents("out dir/assets")),
                         ["post/copy.frag.dbg.spv", "post/copy.frag.spv", "sky.frag.dbg.spv", "sky.frag.spv"])
        sky, _ = self.read("out dir/modules.txt").decode().split(";")
        self.assertRegex(tools.disassemble(self.read(sky)), r"(?s)^(?!.*(OpFunctionCall|Debug)).*OpConstant %float 3.5")
        self.assertEqual(self.build(), [])

        self.edit("include/tint.glsl", "vec4 tint(vec4 light) { return light * 7.25; }\n")
        self.assertEqual(self.build(), ["Compiling sky.frag", "Optimizing sky.frag"])
        self.assertIn("7.25", tools.disassemble(self.read(sky)))
        (self.folder / "out dir/assets/sky.frag.dbg.spv").unlink()
        self.assertEqual(self.build(), ["Optimizing sky.frag"])

        self.edit("include/tint.glsl", "vec4 tint(vec4 light) { return absent; }\n")
        self.build(check=False)
        self.assertIn("tint.glsl:1: 'absent'", self.log)

    def test_glslcs_bare_spaces_cause_no_needless_build(self):
        self.configure(f"""
            spvopt_add_shaders(game SOURCES shaders/sky.frag INCLUDE_DIRECTORIES shaders/include DEFINITIONS GAIN=1.0
                               COMPILER "{tools.tool('glslc')}" <FLAGS> -MD -MF <DEPFILE> <SOURCE> -o <OUTPUT>)""")
        self.assertEqual(len(self.build()), 2)
        self.assertEqual(self.build(), [])
        self.edit("include/tint.glsl", "vec4 tint(vec4 light) { return light * 7.25; }\n")
        self.assertEqual(len(self.build()), 2)

    def test_each_configuration_has_its_own_modules(self):
        self.write("my game/shaders/ready.spv", samples.module(9))
        self.configure(f"""
            spvopt_add_shaders(game SOURCES shaders/ready.spv OPTIONS $<$<CONFIG:Release>:-O> SYMBOLS_DIRECTORY symbols
                               DEBUG_INFO $<IF:$<CONFIG:Debug>,keep,split>)
            spvopt_add_shaders(game SOURCES shaders/sky.frag INCLUDE_DIRECTORIES shaders/include
                               DEFINITIONS GAIN=SCALE "$<IF:$<CONFIG:Debug>,SCALE=1.5,SCALE=2.5>" $<$<CONFIG:None>:X>
                               COMPILER "{tools.tool('glslang')}" -V <FLAGS> <SOURCE> -o <OUTPUT>)""",
                       "Ninja Multi-Config")
        for config, scale in [("Debug", "1.5"), ("Release", "2.5")]:
            self.assertEqual(len(self.build("-f", f"build-{config}.ninja")), 3)
            self.assertEqual(self.build("-f", f"build-{config}.ninja"), [])
            self.assertIn(f"%float {scale}", tools.disassemble(self.read(f"out dir/{config}/shaders/sky.frag.spv")))
            ready = tools.disassemble(self.read(f"out dir/{config}/shaders/ready.spv"))
            self.assertEqual(["OpFunctionCall" in ready, "named_main" in ready], [config == "Debug"] * 2)
        self.assertEqual(len(self.contents("out dir/symbols")), 1)

    def test_axes_give_the_names_and_the_code_that_a_manifest_does(self):
        self.write("my game/a.comp", b"""#version 460
            layout(constant_id = 4) const int A1 = 0;
            layout(binding = 0) buffer Out { int value; };
            void main() { value = A * 100 + A1 * 10 + B; }""")
        self.write("my game/shaders.json", b"""{"options": {"targetEnv": "vulkan1.2"}, "shaders": [
            {"source": "a.comp", "axes": {"B": [5], "A": [1, 2]}, "specAxes": {"A1": [3, 4]}}]}""")
        self.configure(f"""
            spvopt_add_shaders(game SOURCES a.comp AXES B=5 A=1,2 SPEC_AXES A1=3,4 OUTPUT_DIRECTORY plain)
            spvopt_add_manifest(game MANIFEST shaders.json OUTPUT_DIRECTORY listed OPTIONS "--cache={self.folder}/c"
                                "--compiler='{tools.tool('glslang')}' -V {{options}} {{input}} -o {{output}}")""")
        # The manifest's step holds the terminal, and Ninja drops the lines of steps that run beside it.
        self.assertEqual([step.split()[0] for step in self.build("-j1")], ["Compiling"] * 2 + ["Optimizing"] * 4)
        for folder in ("plain", "listed"):
            modules = {name: re.search(r"OpStore \S+ %int_(\d+)", tools.disassemble(module))[1]
                       for name, module in self.contents(f"out dir/{folder}").items() if name.endswith(".spv")}
            self.assertEqual(modules, {f"a.comp@A={a},A1={b},B=5.spv": f"{a}{b}5" for a in (1, 2) for b in (3, 4)})
        self.assertEqual(self.build(), [])
        self.assertIn("4 cache hits", self.log)

    def test_mistakes_are_found_when_configuring(self):
        for arguments, cause in [("a.frag", "Files follow SOURCES"), ("SOURCES a.frag DEBUG_INFO none", "not 'none'"),
                                 ("SOURCES a.frag COMPILER dxc <SOURCE>", "<OUTPUT>"),
                                 ("SOURCES a.frag AXES LIGHTS", "NAME=VALUE,VALUE"),
                                 ("SOURCES a.frag.hlsl", "is not GLSL"),
                                 ("SOURCES /x/a.frag /y/a.frag", "would be made twice")]:
            with self.subTest(arguments):
                result = self.configure(f"spvopt_add_shaders(game {arguments})", check=False)
                self.assertIn(cause, " ".join(result.stderr.decode().split()))
