"""The build id keys the cache and names the auto daemon, so it must change with anything that the daemon is made of."""

import hashlib
import json
import unittest
from pathlib import Path

from support import tools


class BuildId(unittest.TestCase):
    def test_it_covers_every_source_of_the_daemon(self):
        listing = (tools.BUILD_DIR / "opt/build_id.txt").read_bytes()
        for program in ["spvopt", "spvoptd"]:
            self.assertIn(f"(build {hashlib.sha256(listing).hexdigest()[:16]})",
                          tools.run(tools.built(program), "--version").stdout.decode())

        commands = json.loads((tools.BUILD_DIR / "compile_commands.json").read_text())
        compiled = [Path(command["file"]) for command in commands]
        layers = {path.relative_to(tools.ROOT).parts[0] for path in compiled
                  if path.is_relative_to(tools.ROOT) and not path.is_relative_to(tools.BUILD_DIR)}
        self.assertLessEqual({"spirv", "protocol", "server"}, layers)
        sources = [path for layer in layers - {"clients", "tests"} for pattern in ["*.[ch]", "*.json", "CMakeLists.txt"]
                   for path in (tools.ROOT / layer).rglob(pattern)]
        hashed = set(listing.split())
        self.assertEqual([path for path in [*sources, tools.ROOT / "CMakeLists.txt"]
                          if hashlib.sha256(path.read_text().encode()).hexdigest().encode() not in hashed], [])
