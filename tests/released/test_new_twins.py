"""What this build writes keeps to the twin format, so that other releases can read it."""

import json
import tempfile
import unittest
from hashlib import sha256
from pathlib import Path

from support import shader, spvopt, tools, twin_format


class NewTwins(unittest.TestCase):
    def test_each_test_shader_s_twin_gives_its_shipped_module(self):
        with tempfile.TemporaryDirectory(prefix="spvopt-", dir=spvopt.SCRATCH) as name_of_folder:
            folder = Path(name_of_folder)
            (folder / "in").mkdir()
            for source in shader.find():
                try:
                    if source.suits_any_pipeline:
                        name = "-".join(source.path.relative_to(tools.TESTS).parts)
                        (folder / f"in/{name}.spv").write_bytes(source.build(debug_info=True))
                except unittest.SkipTest:
                    continue
            for flags in [["-O"], ["--keep-names"]]:
                output = tools.run(tools.built("spvopt"), *flags, "--debug-info=split", "--json", "in", "-o", "out/",
                                   cwd=folder).stdout
                reports = [report for report in map(json.loads, output.splitlines()) if "debugOutput" in report]
                self.assertGreater(len(reports), 100)
                for report in reports:
                    with self.subTest(input=report["input"], flags=flags):
                        self.check(folder, report, "--keep-names" in flags)

    def check(self, folder, report, keep_names):
        twin, shipped = (folder / report["debugOutput"]).read_bytes(), (folder / report["output"]).read_bytes()
        self.assertEqual(twin_format.shipped(twin, keep_names), shipped)
        if not keep_names:
            self.assertEqual(sha256(shipped).hexdigest(), report["codeHash"])
            (folder / "symbols").mkdir(exist_ok=True)
            (folder / "symbols/x.dbg.spv").write_bytes(twin)
            tools.run(tools.built("spvopt"), "symbolize", report["output"], "--symbols=symbols", "%1", cwd=folder)
