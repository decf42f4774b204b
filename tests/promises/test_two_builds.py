"""A compiler's debug build and its plain build of one source ship as the same bytes."""

import unittest

from support import shader, spvopt


class TwoBuilds(unittest.TestCase):
    def check(self, source):
        debug, plain = (spvopt.optimize(source.build(debug_info), "-O", "--debug-info=strip")
                        for debug_info in (True, False))
        self.assertEqual(debug, plain)


shader.add_tests(TwoBuilds, shader.find("shaders"), TwoBuilds.check)
