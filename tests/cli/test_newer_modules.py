"""Modules that use something newer than the build's grammar."""

import hashlib
import json
import re
import struct

from cli.command import CommandTest
from support import shader, spirv, tools

SOURCE = """\
// build: glslang -V -gVS --target-env vulkan1.2
#version 460
#extension GL_EXT_debug_printf : require
layout(std430, binding = 0) buffer Data { uint cell; };
uint twice(uint confidential) { return confidential * 2; }
void main() { debugPrintfEXT("cell is %u", cell); cell = twice(cell); }
"""
SHADER = struct.pack("<2I", 2 << 16 | 17, 1)
CAPABILITY = struct.pack("<2I", 2 << 16 | 17, 8100)
EXTENSION = struct.pack("<I16s", 5 << 16 | 10, b"SPV_XYZ_future")


class NewerModules(CommandTest):
    def setUp(self):
        super().setUp()
        self.module = shader.Shader(self.write("newer.comp", SOURCE.encode())).build()
        # Its operands could be the ids of every string.
        strings = [inst.result for inst in spirv.Module(self.module).all("OpString")]
        self.unknown = struct.pack(f"<{len(strings) + 1}I", len(strings) + 1 << 16 | 8190, *strings)

    def run_on(self, module, *flags):
        return self.spvopt(*flags, "-", "-o", "-", stdin=module)

    def test_an_unknown_capability_or_extension_stops_nothing(self):
        plain = self.run_on(self.module, "-O", "--debug-info=strip").stdout
        newer = self.module.replace(SHADER, SHADER + CAPABILITY + EXTENSION, 1)
        result = self.run_on(newer, "-O", "--debug-info=strip")
        self.assertEqual(result.stderr, b"")
        self.assertEqual(len(result.stdout), len(plain) + len(CAPABILITY + EXTENSION))
        self.assertEqual(result.stdout.replace(CAPABILITY, b"", 1).replace(EXTENSION, b"", 1), plain)

    def test_an_unknown_capability_may_imply_another(self):
        self.spvopt("validate", "-", stdin=self.module.replace(SHADER, b"", 1), status=1)
        self.spvopt("validate", "-", stdin=self.module.replace(SHADER, CAPABILITY, 1))

    def test_any_module_is_stripped(self):
        unknown = struct.pack("<I", 1 << 16 | 8190)
        result = self.run_on(self.module + unknown, "--debug-info=strip")
        self.assertEqual((result.stderr, result.stdout[-4:]), (b"", unknown))
        self.assertIsNone(tools.validation_error(result.stdout[:-4], "vulkan1.2"))
        text = tools.disassemble(result.stdout[:-4])
        self.assertNotRegex(text, "DebugInfo|OpName|OpSource|OpLine|OpModuleProcessed")
        self.assertEqual(re.findall("OpString (.*)", text), ['"cell is %u"'])
        self.assertEqual(self.run_on(result.stdout, "--debug-info=strip").stdout, result.stdout)

    def test_a_word_that_may_be_an_id_keeps_a_string_but_not_the_source(self):
        output = self.run_on(self.module + self.unknown, "--debug-info=strip").stdout
        self.assertIn(b"twice", output)
        self.assertNotIn(b"return confidential", output)

    def test_names_are_kept_on_request(self):
        output = self.run_on(self.module + self.unknown[:2] + b"\1\0", "--debug-info=strip", "--keep-names").stdout
        self.assertIn('OpName %main "main"', tools.disassemble(output[:-4]))

    def test_the_code_hash_of_an_unchanged_module_leaves_out_debug_info(self):
        module = self.module + self.unknown
        result = json.loads(self.spvopt("-O", "--json", "-", "-o", "out.spv", stdin=module).stdout)
        self.assertEqual(result["codeHash"],
                         hashlib.sha256(self.run_on(module, "--debug-info=strip").stdout).hexdigest())

    def test_a_skipped_pass_is_a_warning(self):
        self.assertRegex(self.run_on(self.module + self.unknown, "-O", "--debug-info=strip").stderr,
                         rb"warning: the module is stripped but not optimized, since opcode 8190")
