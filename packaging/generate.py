"""usage: generate.py VERSION DOCS_FOLDER OUTPUT_FOLDER PROGRAM

Writes a built program's man page and shell completion from its --help, so that they cannot fall behind it."""

import sys
from pathlib import Path

import completions
from help_text import read_help
from man_page import man_page


def main(version: str, docs_folder: str, output_folder: str, program: str) -> None:
    help = read_help(Path(program))
    files = {
        "1": man_page(help, version, docs_folder),
        "bash": completions.bash(help),
        "zsh": completions.zsh(help),
        "fish": completions.fish(help),
    }
    for suffix, lines in files.items():
        Path(output_folder, f"{help.program}.{suffix}").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
