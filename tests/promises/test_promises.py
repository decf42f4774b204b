"""Every test shader, with and without debug info, under no pass, each preset and each pass alone."""

import unittest

from support import promises, shader


class Promises(unittest.TestCase):
    def check(self, source):
        for variant, module in source.variants().items():
            verified = set()
            for flag, outputs in promises.sweep(module).items():
                if outputs not in verified:
                    verified.add(outputs)
                    with self.subTest(variant=variant, flag=flag):
                        promises.verify(module, outputs, source.target_env)


shader.add_tests(Promises, (source for source in shader.find() if source.suits_any_pipeline), Promises.check)
