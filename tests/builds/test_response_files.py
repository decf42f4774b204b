"""@FILE and --flagfile=FILE."""

import shlex

from cli.command import CommandTest
from support import samples

ODD_NAMES = ["a b.spv", "it's.spv", 'say "x".spv', "back\\slash.spv", "#hash.spv", "café.spv"]


class ResponseFiles(CommandTest):
    def test_a_file_stands_for_its_arguments_in_place(self):
        self.write_samples({"a.spv": 1})
        self.write("inner.rsp", b"--debug-info=lines")
        self.write("outer.rsp", b"\xef\xbb\xbf# shipping\r\n\r\n  -O  a.spv \r\n@inner.rsp\r\n-o\r\n")
        self.write("empty.rsp", b"")
        self.spvopt("--debug-info=keep", "@empty.rsp", "@outer.rsp", "got.spv")
        self.spvopt("-O", "--debug-info=lines", "a.spv", "-o", "wanted.spv")
        self.assertEqual(self.read("got.spv"), self.read("wanted.spv"))

    def test_the_command_word_may_be_in_it(self):
        self.write_samples({"a.spv": 1})
        self.write("args", b"validate a.spv")
        self.assertTrue(self.spvopt_json("@args")[0]["valid"])

    def test_names_are_quoted_as_build_tools_do(self):
        tags = {name: tag for tag, name in enumerate(ODD_NAMES, 1)}
        self.write_samples(tags)
        styles = {
            "@ninja": lambda name: "'" + name.replace("'", "'\\''") + "'",
            "@python": shlex.quote,
            "@cmake": lambda name: '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"',
            "@gcc": lambda name: "./" + "".join("\\" + c if c in " '\"\\" else c for c in name),
            "--flagfile=bazel": lambda name: name,
        }
        for argument, quote in styles.items():
            with self.subTest(argument):
                style = argument.removeprefix("@").removeprefix("--flagfile=")
                self.write(style, "\n".join(map(quote, ODD_NAMES)).encode())
                self.spvopt(argument, "-o", f"out/{style}/")
                self.assertEqual(self.tags(f"out/{style}"), tags)

    def test_a_module_may_have_an_at_sign(self):
        self.write_samples({"@2x.spv": 2})
        self.spvopt("@2x.spv", "-o", "@out.spv")
        self.assertEqual(samples.tag_of(self.read("@out.spv")), 2)
        self.write("args", b"--version")
        self.assertIn(b"@args", self.spvopt("-o", "x.spv", "--", "@args", status=2).stderr)

    def test_faults_are_named(self):
        self.write("loop", b"-O @loop")
        self.write("quote", b"-O\n'a.spv")
        self.write("wide", "-O".encode("utf-16"))
        self.assert_usage_error("@absent", cause="cannot read the response file absent")
        self.assert_usage_error("@loop", cause="does it name itself?")
        self.assert_usage_error("@quote", cause="quote:2: a quote is not closed")
        self.assert_usage_error("@wide", cause="save it as UTF-8")
        self.assert_usage_error("--flagfile", cause="--flagfile needs a value")
