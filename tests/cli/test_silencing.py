"""The comment that silences a warning on its line."""

from cli.command import CommandTest
from support.shader import compile_text

# A line's comment, and whether it silences that line's uninitialized-read.
COMMENTS = [
    ("// spvopt: ignore uninitialized-read", True),
    ("//spvopt:ignore\tdivergent-barrier , uninitialized-read: the host clears it", True),
    ("/* why */ /* spvopt: ignore uninitialized-read */", True),
    ("", False),
    ("// spvopt: ignore divergent-barrier", False),
    ("// spvopt: ignore uninitialized-reads", False),
    ("// spvopt: ignore", False),
    ("// do not write spvopt: ignore uninitialized-read", False),
]
FIRST_LINE = 4


def module_of(comments, *flags):
    lines = [f"float v{i}; colour += v{i}; {comment}" for i, comment in enumerate(comments)]
    return compile_text("a.frag", "\r\n".join(["#version 460", "layout(location = 0) out float colour;",
                                               "void main() { colour = 0;", *lines, "}"]), *flags)


class Silencing(CommandTest):
    def test_it_holds_for_its_line_and_code_in_every_command(self):
        expected = [line for line, (_, silences) in enumerate(COMMENTS, FIRST_LINE) if not silences]
        for debug_flag in ("-g", "-gVS"):
            self.write("in.spv", module_of([comment for comment, _ in COMMENTS], debug_flag))
            for command in (["lint"], ["-O", "-o", "out.spv"], ["--debug-info=strip", "-o", "out.spv"]):
                [result] = self.spvopt_json(*command, "in.spv")
                self.assertEqual([each["line"] for each in result["diagnostics"]], expected, (debug_flag, command))

    def test_it_outweighs_warnings_as_errors(self):
        self.spvopt("lint", "--warnings-as-errors", "-", stdin=module_of([COMMENTS[0][0]], "-gVS"))
        self.spvopt("lint", "--warnings-as-errors", "-", stdin=module_of([""], "-gVS"), status=1)
