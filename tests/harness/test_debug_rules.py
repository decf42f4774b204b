"""The static checker passes a well-formed module, and names the rule that each small change to it breaks."""

import re
import unittest
from pathlib import Path

from support import debug_rules, tools

WELL_FORMED = Path(__file__).with_name("well-formed.spvasm").read_text()


def assemble(text):
    return tools.run(tools.tool("spirv-as"), "--target-env", "vulkan1.2", "-", "-o", "-", stdin=text.encode()).stdout


def edit(pattern, replacement, text=WELL_FORMED):
    changed, count = re.subn(pattern, replacement, text, flags=re.MULTILINE)
    assert count == 1, f"{pattern} matches {count} times"
    return changed


def without(name):
    return edit(rf"^ *%{name} =.*\n", "")


def swapped_with_next(name):
    return edit(rf"^( *%{name} =.*\n)(.*\n)", r"\2\1")


def changed(name, old, new):
    return edit(rf"^( *%{name} =.*){old}", rf"\g<1>{new}")


class DebugRules(unittest.TestCase):
    def assert_breaks(self, text, *rules):
        violations = debug_rules.check(assemble(text), original=assemble(WELL_FORMED))
        self.assertEqual({violation.rule for violation in violations}, set(rules), violations)

    def test_well_formed_module_passes(self):
        self.assertIsNone(tools.validation_error(assemble(WELL_FORMED)))
        self.assert_breaks(WELL_FORMED)

    def test_needless_newer_import(self):
        # Changed in the binary, because older assemblers do not know the name.
        module = assemble(WELL_FORMED).replace(b"DebugInfo.100", b"DebugInfo.102")
        self.assertEqual([violation.rule for violation in debug_rules.check(module)], ["import-100"])

    def test_arm_shows_the_other_arms_value(self):
        self.assert_breaks(without("else_x"), "static-order")

    def test_join_shows_one_arms_value(self):
        text = edit(r"^( *%copy1_scope)", r"OpStore %input %u0\n\1", without("join_x"))
        self.assert_breaks(text, "static-order")

    def test_restating_can_wait_while_the_variable_is_out_of_scope(self):
        self.assert_breaks(without("join_x"))

    def test_loop_header_shows_the_entry_value(self):
        self.assert_breaks(without("loop_x"), "static-order")

    def test_second_inlined_copy_shows_the_first(self):
        self.assert_breaks(without("argument2"), "static-order")

    def test_only_memory_may_come_round_a_loop_early(self):
        self.assert_breaks(changed("declare", "DebugDeclare %d_memory %memory", "DebugValue %d_memory %next"),
                           "static-order")

    def test_entry_under_an_inner_scope(self):
        self.assert_breaks(changed("then_scope", "%d_main", "%d_inner"), "entry-scope")

    def test_entry_with_no_scope(self):
        self.assert_breaks(edit(r"^( *%then_x)", r"%closed = OpExtInst %void %dbg DebugNoScope\n\1"),
                           "entry-without-scope")

    def test_entry_with_a_line(self):
        self.assert_breaks(without("entry_noline"), "entry-line")

    def test_undefined_value(self):
        self.assert_breaks(changed("then_x", "%doubled", "%undef"), "value-undefined")

    def test_undefined_pointer(self):
        self.assert_breaks(changed("then_x", "%doubled", "%undef_ptr"), "value-undefined")

    def test_half_inserted_value(self):
        self.assert_breaks(changed("entry_pair", "%full", "%half"), "value-undefined")

    def test_value_constructed_from_undef(self):
        self.assert_breaks(changed("full", "OpCompositeInsert.*", "OpCompositeConstruct %uvec2 %value %undef"),
                           "value-undefined")

    def test_value_from_the_other_arm(self):
        self.assert_breaks(changed("else_x", "%value", "%doubled"), "value-dominates")

    def test_value_defined_later(self):
        self.assert_breaks(swapped_with_next("doubled"), "value-dominates")

    def test_expression_that_needs_evaluating(self):
        self.assert_breaks(changed("then_x", "%plain", "%sum"), "expression")

    def test_dynamic_index(self):
        self.assert_breaks(changed("entry_pair", "%u0", "%value"), "index-constant")

    def test_member_out_of_range(self):
        self.assert_breaks(changed("entry_pair", "%u0", "%u1"), "index-range")

    def test_component_out_of_range(self):
        self.assert_breaks(changed("entry_pair", "%full %plain %u0", "%value %plain %u0 %u1"))
        self.assert_breaks(changed("entry_pair", "%full %plain %u0", "%value %plain %u0 %u2"), "index-range")

    def test_part_laid_over_a_whole(self):
        part = "%part = OpExtInst %void %dbg DebugValue %d_pair %u1 %plain %u0 %u1"
        self.assert_breaks(edit(r"^( *%entry_pair =.*)", rf"\1\n{part}"), "granularity")

    def test_declaring_scope_not_reopened(self):
        self.assert_breaks(without("reopen"), "scope-reopened")

    def test_block_without_a_scope(self):
        self.assert_breaks(without("exit_scope"), "block-scope")

    def test_block_without_a_line(self):
        self.assert_breaks(without("exit_line"), "block-line")

    def test_line_that_is_not_a_plain_constant(self):
        self.assert_breaks(changed("entry_line", "%u0", "%null"), "line-operands")

    def test_phi_reads_an_earlier_phi(self):
        self.assert_breaks(swapped_with_next("previous"), "phi-order")

    def test_debug_instruction_before_a_variable(self):
        self.assert_breaks(edit(r"^( *%memory =)", r"%early = OpExtInst %void %dbg DebugNoLine\n\1"), "variables-first")

    def test_source_parted_from_its_continuation(self):
        self.assert_breaks(swapped_with_next("continued"), "source-order")

    def test_lost_source_text(self):
        self.assert_breaks(without("continued"), "sources-kept")

    def test_lost_entry_point(self):
        self.assert_breaks(without("d_start"), "sources-kept")
