"""The daemon's benchmark runs and gives its figures. Nothing here judges a time."""

import sys
from pathlib import Path

from support import samples, tools
from support.daemon import ScratchTest


class DaemonBench(ScratchTest):
    def test_a_tiny_run(self):
        for size in [0, 500_000]:
            (self.folder / f"{size}.spv").write_bytes(samples.module(source_bytes=size))
        report = tools.run(sys.executable, Path(__file__).with_name("daemon.py"), self.folder, "--requests=320",
                           "--samples=4", "--workers=1", "--trial").stdout.decode()
        rows = [line.split() for line in report.splitlines()[4:9]]
        self.assertEqual([row[0] for row in rows], ["64", "128", "192", "256", "320"])
        self.assertEqual(len({row[3] for row in rows}), 1, "descriptors leak")
        self.assertRegex(report, r"Uncached round trip.*\nInteractive p99.*\nLongest wait.*\nBatch of 4 ")
