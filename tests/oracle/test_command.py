"""The oracle's command line, on files and on folders."""
import json
import sys
import tempfile
import unittest
from pathlib import Path

from oracle.snippets import compile_glsl
from support import tools


def storing(number):
    return compile_glsl("comp", f"layout(binding = 0) buffer Data {{ int x; }}; void main() {{ x += {number}; }}")


class Command(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, data in {"a/same.spv": storing(1), "b/same.spv": storing(1), "a/other.spv": storing(1),
                           "b/other.spv": storing(2), "junk.spv": b"not a module"}.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_bytes(data)

    def oracle(self, *arguments):
        result = tools.run(sys.executable, tools.TESTS / "oracle", *arguments, cwd=self.folder, check=False)
        return result.returncode, result.stdout.decode()

    def test_the_status_tells_right_from_wrong_from_not_judged(self):
        statuses = [self.oracle("a/same.spv", name)[0] for name in ("b/same.spv", "b/other.spv", "junk.spv")]
        self.assertEqual(statuses, [0, 1, 2])

    def test_folders_pair_by_name(self):
        status, output = self.oracle("a", "b", "--json")
        verdicts = {line["module"]: line["status"] for line in map(json.loads, output.splitlines())}
        self.assertEqual((status, verdicts), (1, {"other.spv": "FAILED", "same.spv": "ok"}))

    def test_debugify_gives_variables_to_judge(self):
        self.assertEqual(self.oracle("--debugify", "a/same.spv", "debug.spv")[0], 0)
        self.assertIn("static model: 100.0% available", self.oracle("debug.spv", "debug.spv")[1])
