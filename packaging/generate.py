"""usage: generate.py VERSION DOCS_FOLDER OUTPUT_FOLDER PROGRAM

Writes a built program's man page and shell completion from its tables of flags."""

import sys
from pathlib import Path

import completions
from flag_tables import read_program
from man_page import man_page


def main(version: str, docs_folder: str, output_folder: str, path: str) -> None:
    program = read_program(Path(path))
    files = {
        "1": man_page(program, version, docs_folder),
        "bash": completions.bash(program),
        "zsh": completions.zsh(program),
        "fish": completions.fish(program),
    }
    for suffix, lines in files.items():
        Path(output_folder, f"{program.name}.{suffix}").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
