"""What follows from the tables of flags: each command's help, the words for a mistake, and the manual."""

import re
import shutil
import sys

from command import CommandTest
from support import tools

COMMANDS = ["validate", "lint", "report", "reflect", "symbolize", "status", "stop", "build", "watch", "lsp"]


class Help(CommandTest):
    def help(self, *command):
        return self.spvopt(*command, "--help").stdout.decode()

    def flags(self, *command):
        return set(re.findall(r"(?m)^  (--[\w-]+|-[a-zID]\b)", self.help(*command)))

    def test_each_command_has_its_own(self):
        self.assertEqual(re.findall(r"(?m)^  ([a-z]+)  ", self.help()), [*COMMANDS, "help"])
        self.assertEqual(self.spvopt("help").stdout.decode(), self.help())
        for command in COMMANDS:
            self.assertTrue(self.help(command).startswith(f"Usage: spvopt {command} "), command)
            self.assertEqual(self.spvopt("help", command).stdout.decode(), self.help(command))
        self.assertEqual(self.flags("symbolize") - self.flags("help"), {"--symbols", "--json"})
        self.assertEqual(self.flags("lint") - self.flags("validate"),
                         {"--skip-validation", "--unlegalized", "--compiler", "--compile-timeout", "-I", "-D"})

    def test_a_flag_that_it_does_not_show_is_refused_as_another_commands(self):
        tables = {command: self.flags(*command.split()) for command in ["", *COMMANDS]}
        for command, flags in tables.items():
            for flag in set().union(*tables.values()) - flags:
                owners = ", ".join(other or "spvopt" for other in tables if flag in tables[other])
                cause = f"{command or 'spvopt'} takes no {flag}, which is a flag of: {owners}\n"
                with self.subTest(command=command, flag=flag):
                    self.assert_usage_error(*command.split(), flag, cause=cause)


class Suggestions(CommandTest):
    def test_the_nearest_flag_or_choice_is_offered(self):
        for words, meant in [("--debug-inof=strip", "--debug-info"), ("--keepnames", "--keep-names"), ("-O3", "-O"),
                             ("-help", "--help"), ("--merge-retrun", "--merge-return"), ("--token=x", "--token-file"),
                             ("--debug-info=stirp", "strip"), ("lint --color alwyas", "always"),
                             ("--priority=bacth", "batch"), ("watch --complier=dxc", "--compiler"),
                             ("symbolize --symbol=x", "--symbols"), ("status json", "--json"),
                             ("--passes=adce,inlnie", "inline"), ("--passes=legalize", "legalize-hlsl"),
                             ("-Wno-divergent-barier", "divergent-barrier")]:
            with self.subTest(words=words):
                self.assert_usage_error(*words.split(), cause=f"; did you mean {meant}?")

    def test_nothing_is_offered_for_a_word_like_no_other(self):
        self.assert_usage_error("-x", cause="unknown argument '-x'; see spvopt --help")
        self.assert_usage_error("lint", "--frobnicate=secret", cause="'--frobnicate'; see spvopt lint --help")
        self.assert_usage_error("--color=blue", cause="--color needs auto, always or never, not 'blue'\n")


class Manual(CommandTest):
    def regenerate(self):
        return tools.run(sys.executable, "-B", tools.ROOT / "packaging/reference_tables.py",
                         tools.built("spvopt").parent, self.folder, check=False)

    def test_its_tables_are_up_to_date(self):
        shutil.copytree(tools.ROOT / "docs/reference", self.folder / "reference")
        result = self.regenerate()
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, b"", b""), "run ./dev docs")

    def test_its_tables_have_every_flag(self):
        manual = "".join(page.read_text() for page in (tools.ROOT / "docs/reference").glob("*.md"))
        tables = "".join(re.findall(r"(?s)<!-- flags: .*?<!-- end of flags -->", manual))
        for program in ["spvopt", "spvoptd"]:
            dump = tools.run(tools.built(program), "--dump-flags").stdout.decode()
            names = {line.split("\t")[1] for line in dump.splitlines() if line.startswith("flag\t")}
            self.assertGreater(len(names), 20)
            self.assertEqual([name for name in names if f"| `{name}" not in tables], [])

    def test_a_stale_table_is_rewritten_and_no_note_is_lost(self):
        page = "<!-- flags: spvopt status -->\n| Flag | Notes |\n| --- | --- |\n| `{}` | Mine |\n<!-- end of flags -->"
        self.write("page.md", page.format("--json").encode())
        self.assertIn(b"page.md", self.regenerate().stdout)
        self.assertRegex(self.read("page.md"), rb"`--json` \| Print .* \| Mine \|\n\| `--connect=ADDRESS`")
        self.write("page.md", page.format("--gone").encode())
        self.assertIn(b"would lose these notes", self.regenerate().stderr)
        self.assertIn(b"Mine", self.read("page.md"))
