"""Each directive of a pass test accepts what it should, and fails otherwise."""

import unittest

from support import expectations

TEXT = "%1 = OpLoad\n%12 = OpLoad\nOpStore %12\nOpReturn\n"


def holds(*directives):
    try:
        expectations.verify(TEXT, "CHECK", [directive.split(": ") for directive in directives])
    except AssertionError:
        return False
    return True


class Expectations(unittest.TestCase):
    def test_checks_match_in_order_and_each_on_its_own_line(self):
        self.assertTrue(holds("CHECK: OpLoad", "CHECK: OpLoad", "CHECK: OpReturn"))
        self.assertFalse(holds("CHECK: OpStore", "CHECK: OpLoad"))
        self.assertFalse(holds("CHECK: OpStore", "CHECK: OpStore"))

    def test_next_takes_the_following_line_only(self):
        self.assertTrue(holds("CHECK: OpStore", "CHECK-NEXT: OpReturn"))
        self.assertFalse(holds("CHECK: OpLoad", "CHECK-NEXT: OpStore"))

    def test_not_covers_the_lines_between_its_neighbours(self):
        self.assertTrue(holds("CHECK: OpStore", "CHECK-NOT: OpLoad"))
        self.assertFalse(holds("CHECK-NOT: OpReturn"))
        self.assertFalse(holds("CHECK: OpLoad", "CHECK-NOT: OpStore", "CHECK: OpReturn"))

    def test_count_is_exact(self):
        self.assertEqual([holds(f"CHECK-COUNT {n}: OpLoad") for n in (1, 2, 3)], [False, True, False])

    def test_a_capture_matches_whole_ids(self):
        self.assertTrue(holds("CHECK: OpLoad", r"CHECK: (?P<id>%\d+) = OpLoad", "CHECK: OpStore [[id]]"))
        self.assertFalse(holds(r"CHECK: (?P<id>%\d+) = OpLoad", "CHECK: OpStore [[id]]"))

    def test_a_misspelt_directive_fails(self):
        self.assertFalse(holds("CHECK-NO: OpKill"))
