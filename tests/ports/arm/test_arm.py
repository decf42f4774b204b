"""The library for 64-bit Arm, under QEMU. There, arguments are evaluated in another order, and char is unsigned."""

import unittest

from ports import same_bytes
from support import tools


class Arm(unittest.TestCase):
    def test_it_gives_the_same_bytes(self):
        same_bytes.check(self, "qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", tools.ROOT / "build-arm/optimize_files")
