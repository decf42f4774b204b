"""Compute shaders give the same buffers on lavapipe before and after, and the values that their headers state."""

import shlex
import unittest

from execution import Execution
from support import shader, spvopt


class Behaviour(unittest.TestCase):
    def check(self, source):
        # Debug info does not change the code, which test_promises.py shows, so the header's own build is enough.
        module = source.build()
        by_flags = spvopt.sweep(module)
        for flags in [] if source.values("status") else source.values("run"):
            by_flags[flags] = by_flags.get(flags) or spvopt.optimize(module, *shlex.split(flags))
        outputs = {output: flags for flags, output in reversed(by_flags.items())}
        for line in source.values("execute"):
            execution = Execution(line)
            # freeze-spec-const makes the defaults final.
            compared = {output: flags for output, flags in outputs.items()
                        if not (execution.specializes and "freeze-spec-const" in flags)}
            before, *results = execution.run_all([module, *compared])
            self.assertEqual({index: before[index] for index in execution.stated}, execution.stated,
                             "the shader does not give its stated values even before it is optimized")
            self.assertTrue(execution.stated or before != execution.memory, "the shader writes nothing to compare")
            for flags, after in zip(compared.values(), results, strict=True):
                with self.subTest(execute=line, flags=flags):
                    self.assertEqual(execution.differences(before, after)[:8], [])


shader.add_tests(Behaviour, (source for source in shader.find() if source.values("execute")), Behaviour.check)
