"""Made-up debug info is valid, true and complete, and leaves the code alone."""
import unittest

from oracle.debuginfo import DebugInfo
from oracle.debugify import debugify, has_debug_info
from oracle.module import Module
from oracle.verdict import Reference
from support import shader, tools


def real_code(module):
    return [inst.words for block in module.blocks() for inst in block.instructions
            if not inst.name.startswith("Debug") and inst.name not in ("Line", "NoLine")]


class Debugify(unittest.TestCase):
    def check(self, source):
        plain = source.build(debug_info=False)
        before = Module(plain)
        if has_debug_info(before):
            self.assertRaisesRegex(ValueError, "already", debugify, plain)
            return
        data = debugify(plain)
        after = Module(data)
        if tools.validation_error(plain, source.target_env) is None:
            self.assertIsNone(tools.validation_error(data, source.target_env))
        self.assertEqual(real_code(after), real_code(before))
        declared = {record.source for record in DebugInfo(after).records.values() if record.is_address}
        variables = {inst.result for block in after.blocks() for inst in block.steps if inst.name == "Variable"}
        self.assertLessEqual(variables, declared)

    def test_the_made_up_variables_are_true(self):
        source = shader.Shader(tools.TESTS / "cases/unroll-nested-and-odd-bounds.comp")
        module = debugify(source.build(debug_info=False))
        report = Reference(module).check(module)
        self.assertEqual(report.findings, [])
        figures = report.figures("path")
        self.assertEqual((figures["available"], figures["lines kept"], figures["unlocated"]), (100, 100, 0))


shader.add_tests(Debugify, (source for source in shader.find("cases") if source.suits_any_pipeline), Debugify.check)
