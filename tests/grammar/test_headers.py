"""The choice among installed SPIRV-Headers, and the supplement that brings old ones up to date."""

import copy
import json
import os
import re
import sys
import tempfile
import unittest
from pathlib import Path

from support import tools

sys.path.insert(0, str(tools.ROOT / "spirv/grammar"))
import grammar_supplement  # noqa: E402

SUPPLEMENT = tools.ROOT / "spirv/grammar/grammar_supplement.txt"
SYSTEM_GRAMMAR = Path("/usr/include/spirv/unified1/spirv.core.grammar.json")
NOT_FOR_SHADERS = re.compile("INTEL|ALTERA|Graph|SAMSUNG|WeakAMD")


def layouts(core):
    """From (kind, number) to the name and the operands. Ids of all sorts are alike to the decoder."""
    def layout(entry):
        return [(re.sub("Id(Scope|MemorySemantics)", "IdRef", each["kind"]), each.get("quantifier", ""))
                for each in entry.get("operands") or entry.get("parameters") or []]

    kinds = [("Op", core["instructions"])]
    kinds += [(each["kind"], each.get("enumerants", [])) for each in core["operand_kinds"]]
    return {(kind, grammar_supplement.number_of(entry)): (entry.get("opname") or entry["enumerant"], layout(entry))
            for kind, entries in kinds for entry in entries}


class Supplement(unittest.TestCase):
    def test_the_system_headers_gain_what_the_newest_have(self):
        if not SYSTEM_GRAMMAR.is_file() or tools.core_grammar() == SYSTEM_GRAMMAR:
            self.skipTest("only one SPIRV-Headers is installed")
        newest, system = (json.loads(path.read_text()) for path in (tools.core_grammar(), SYSTEM_GRAMMAR))
        grammar_supplement.supplement(system, SUPPLEMENT)
        have = layouts(system)
        kinds = {"Op"} | {kind for name, layout in have.values() for kind, _ in layout}
        kinds -= {"SourceLanguage", "ImageChannelDataType"}  # never decoded, and only for kernels
        wanted = {key: value for key, value in layouts(newest).items()
                  if key[0] in kinds and not NOT_FOR_SHADERS.search(value[0])}
        self.assertGreater(len(wanted), 1000)
        for key, (name, layout) in wanted.items():
            self.assertIn(key, have, name)
            self.assertEqual(have[key][1][:len(layout)], layout, name)

    def test_a_newer_grammar_wins(self):
        core = json.loads(tools.core_grammar().read_text())
        grammar_supplement.supplement(core, SUPPLEMENT)
        core["instructions"][-1]["operands"] = [{"kind": "LiteralString"}]
        newer = copy.deepcopy(core)
        grammar_supplement.supplement(core, SUPPLEMENT)
        self.assertEqual(core, newer)


class Search(unittest.TestCase):
    def chosen(self, *flags, **environment):
        environment = {**os.environ, "CMAKE_PREFIX_PATH": "", "CONDA_PREFIX": "", "VULKAN_SDK": "", **environment}
        result = tools.run(tools.tool("cmake"), *flags, f"-DPROJECT_BINARY_DIR={self.folder}", "-P",
                           tools.ROOT / "spirv/grammar/find_headers.cmake", env=environment)
        return Path(result.stdout.decode().partition("SPIRV-Headers: ")[2].strip()).relative_to(self.folder).parts[0]

    def test_the_newest_is_taken_unless_one_is_named(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, opcodes in [("old", [1, 1, 1, 2]), ("new", [1, 2, 3])]:
            grammar = self.folder / name / "include/spirv/unified1/spirv.core.grammar.json"
            grammar.parent.mkdir(parents=True)
            grammar.write_text(json.dumps({"instructions": [{"opcode": each} for each in opcodes]}, indent=1))
        old, new = str(self.folder / "old"), str(self.folder / "new")
        self.assertEqual(self.chosen(f"-DCMAKE_SYSTEM_PREFIX_PATH={old}", VULKAN_SDK=new), "new")
        self.assertEqual(self.chosen(f"-DCMAKE_SYSTEM_PREFIX_PATH={new}", VULKAN_SDK=old), "new")
        self.assertEqual(self.chosen(f"-DCMAKE_PREFIX_PATH={old}", VULKAN_SDK=new), "old")
