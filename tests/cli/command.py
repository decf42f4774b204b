"""Runs spvopt in a scratch folder."""

import json

from support import samples, tools
from support.daemon import ScratchTest


class CommandTest(ScratchTest):
    def spvopt(self, *arguments, status=0, stdin=b"", env=None):
        result = tools.run(tools.built("spvopt"), *arguments, stdin=stdin, check=False, cwd=self.folder,
                           env={"SPVOPT_SERVER": "", **(env or {})})
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertNotRegex(result.stderr, b"Sanitizer|runtime error")  # whose status is 1 too
        return result

    def spvopt_json(self, *arguments, status=0):
        output = self.spvopt(*arguments, "--json", status=status).stdout
        return [json.loads(line) for line in output.decode("utf-8").splitlines()]

    def assert_usage_error(self, *arguments, cause):
        before = self.contents()
        result = self.spvopt(*arguments, status=2)
        self.assertIn(cause, result.stderr.decode())
        self.assertEqual((result.stdout, self.contents()), (b"", before))

    def write(self, name, data):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    def write_samples(self, tags):
        for name, tag in tags.items():
            self.write(name, samples.module(tag))

    def read(self, name):
        return (self.folder / name).read_bytes()

    def contents(self, folder="."):
        root = self.folder / folder
        return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}

    def tags(self, folder):
        return {name: samples.tag_of(data) for name, data in self.contents(folder).items()}
