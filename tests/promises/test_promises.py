"""Every test shader, with and without debug info, under no pass, each preset and each pass alone."""

import unittest

from support import promises, shader, spvopt


class Promises(unittest.TestCase):
    def check(self, source):
        for variant, module in source.variants().items():
            for flags in [[], *([flag] for flag in spvopt.pipelines())]:
                with self.subTest(variant=variant, flags=flags):
                    promises.check(module, flags, source.target_env)


shader.add_tests(Promises, (source for source in shader.find() if source.suits_any_pipeline), Promises.check)
