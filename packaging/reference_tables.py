"""usage: reference_tables.py BUILD_FOLDER DOCS_FOLDER

Writes the manual's tables of flags. Each stands between two comments, and the first says what it holds:

    <!-- flags: spvopt watch -->                    every flag of a command
    <!-- flags: spvopt: What to do; Checks -->      those under these headings of its --help
    <!-- flags: spirv-opt -->                       what --list-spirv-opt-flags prints
    <!-- end of flags -->

The last column, Notes, is written by hand, and stays with its flag."""

import re
import sys
from pathlib import Path

from flag_tables import output_of, read_program

TABLE = re.compile(r"(<!-- flags: (.+?) -->\n)(.*?)(<!-- end of flags -->)", re.DOTALL)
Row = dict[str, str]  # a cell for each column


def code(text: str) -> str:
    return "`" + text.replace("|", r"\|") + "`" if text else ""


def prose(text: str) -> str:
    """What --help quotes, variables, patterns and schemes are set as code."""
    return re.sub(r"\B'(.+?)'\B|\$\w+|\*\.\w+|\w+://[\w:]*|\{\w+}", lambda found: code(found[1] or found[0]), text)


def command_rows(build: Path, subject: str) -> list[Row]:
    words, _, headings = subject.partition(": ")
    program, _, name = words.partition(" ")
    [flags] = [command.flags for command in read_program(build / program).commands if command.name == name]
    if headings:
        flags = [flag for heading in headings.split("; ") for flag in flags if flag.heading == heading]
    return [{"Flag": code(flag.term), "Request parameter": code(flag.parameter), "Meaning": prose(flag.text)}
            for flag in flags]


def spirv_opt_rows(build: Path) -> list[Row]:
    return [{"Flag": code(name), "Status": status, "Stands for": code(" ".join(meaning))}
            for name, status, *meaning in map(str.split, output_of(build / "spvopt", "--list-spirv-opt-flags"))]


def name_in(cell: str) -> str:
    return re.split(r"[ =\[]", cell.strip(" `"))[0]


def write_table(build: Path, subject: str, old_table: str) -> str:
    rows = spirv_opt_rows(build) if subject == "spirv-opt" else command_rows(build, subject)
    old_rows = (re.split(r"(?<!\\)\|", line) for line in old_table.splitlines()[2:])
    notes = {name_in(cells[1]): cells[-2].strip() for cells in old_rows if cells[-2].strip()}
    for row in rows:
        row["Notes"] = notes.pop(name_in(row["Flag"]), "")
    if notes or not rows:
        raise SystemExit(f"The table '{subject}' is empty, or would lose these notes: {notes}")
    columns = [column for column in rows[0] if column == "Notes" or any(each[column] for each in rows)]
    lines = [columns, ["---"] * len(columns), *([each[column] for column in columns] for each in rows)]
    return "".join("|" + "".join(f" {cell} |" if cell else " |" for cell in line) + "\n" for line in lines)


def main(build_folder: str, docs_folder: str) -> None:
    for page in sorted(Path(docs_folder).rglob("*.md")):
        old = page.read_text(encoding="utf-8")
        new = TABLE.sub(lambda found: found[1] + write_table(Path(build_folder), found[2], found[3]) + found[4], old)
        if new != old:
            page.write_text(new, encoding="utf-8")
            print(f"Updated {page}")


if __name__ == "__main__":
    main(*sys.argv[1:])
