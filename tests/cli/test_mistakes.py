"""What the command says to mistakes that are easy to make."""

import json
import os
import subprocess

from command import CommandTest
from support import samples, tools

PATHS = ["in.spv", "-o", "out.spv"]
MATERIAL = b"""Texture2D image; SamplerState filter;
struct Material { Texture2D image; };
float4 shade(Material material, float2 uv) { return material.image.Sample(filter, uv); }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Material material; material.image = image;
    return shade(material, uv);
}
"""


class CommandLine(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in.spv", samples.module())

    def test_strip_debug_contradicts_other_debug_info(self):
        for mode in ["keep", "lines", "split"]:
            flags = ["--strip-debug", f"--debug-info={mode}"]
            for order in [flags, flags[::-1]]:
                self.assert_usage_error(*order, *PATHS, cause=f"--strip-debug contradicts --debug-info={mode}")
        self.spvopt("--debug-info=split", "--strip-debug", "--debug-info", "strip", *PATHS)

    def test_a_command_that_is_misspelt_or_late(self):
        for words, cause in [(["valdiate", "in.spv"], "did you mean spvopt validate?"),
                             (["reprot", *PATHS], "did you mean spvopt report?"),
                             (["-Werror", "lint", "in.spv"], "must come before the options: spvopt lint"),
                             (["--json", "status"], "must come before the options: spvopt status"),
                             (["optimise", *PATHS], "optimizing needs no command"),
                             (["check", "in.spv"], "'check' is neither a file nor a command"),
                             (["in.spv"], "no output is given")]:
            with self.subTest(words=words):
                self.assert_usage_error(*words, cause=cause)

    def test_a_file_may_be_named_like_a_command(self):
        self.write("lint", samples.module())
        self.spvopt("-O", "lint", "-o", "out.spv")

    def test_no_module_goes_to_a_terminal(self):
        controller, terminal = os.openpty()
        self.addCleanup(os.close, controller)
        self.addCleanup(os.close, terminal)
        result = subprocess.run([tools.built("spvopt"), "--connect=", "in.spv", "-o", "-"], stdout=terminal,
                                stderr=subprocess.PIPE, cwd=self.folder, timeout=tools.HANG_SECONDS)
        self.assertEqual(result.returncode, 2)
        self.assertIn(b"stdout is a terminal", result.stderr)

    def test_a_parameter_of_a_job_replaces_the_flag(self):
        self.write("jobs", json.dumps({"input": "in.spv", "output": "out.spv", "specConstants": {"22": 1}}).encode())
        [warning] = self.spvopt_json("--specialize=11=1", "--jobs=jobs")[0]["diagnostics"]
        self.assertIn("22", warning["message"])


class UnlegalizedHlsl(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in.hlsl", MATERIAL)
        tools.run(tools.tool("glslang"), "-V", "-D", "-Od", "-g", "-S", "frag", "-e", "main", "in.hlsl",
                  "-o", "in.spv", cwd=self.folder)

    def test_only_validating_for_vulkan_rejects_an_image_in_a_struct(self):
        refused = self.spvopt("validate", "--target-env=vulkan1.1", "in.spv", status=1)
        self.assertIn(b"a struct cannot hold an image", refused.stderr)
        self.spvopt("validate", "in.spv")
        self.spvopt("--target-env=vulkan1.1", "-O", *PATHS)


class Names(CommandTest):
    def test_callers_are_named_without_their_mangling(self):
        self.write("in.frag", b"""#version 450
            layout(binding = 0) uniform sampler2D image;
            layout(location = 0) in vec2 uv;
            layout(location = 0) out vec4 color;
            vec4 fetch(vec2 at) { return texture(image, at); }
            vec4 shade(vec2 at) { return at.x > 0.5 ? fetch(at) : vec4(0); }
            void main() { color = shade(uv); }""")
        tools.run(tools.tool("glslang"), "-V", "-g", "in.frag", "-o", "in.spv", cwd=self.folder)
        shown = self.spvopt("-O", "--remarks", *PATHS).stderr
        self.assertIn(b"called from `shade`", shown)
        self.spvopt("report", "in.spv", "-o", "page.html")
        self.assertNotIn(b"(vf2;", shown + self.read("page.html"))
