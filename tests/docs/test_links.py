"""Every link in the docs leads somewhere, and every path of the project that they name exists."""

import re
import unittest
from pathlib import Path

from support import tools

PAGES = sorted([*tools.ROOT.glob("*.md"), *(tools.ROOT / "docs").rglob("*.md")])
SOURCE_FOLDERS = ["base", "spirv", "debuginfo", "opt", "protocol", "server", "clients", "tests", "deploy", "packaging",
                  "examples", "docs"]
FENCED_CODE = re.compile(r"(?ms)^ *```.*?^ *```")
SOURCE_PATH = re.compile(rf"(?<![\w/.$<-])(?:\./)?((?:{'|'.join(SOURCE_FOLDERS)})/[\w./*-]*)")
# The pass that the reader is shown how to add, and placeholders such as NAME.
NOT_PATHS = re.compile(r"remove.copies|[A-Z]{4}")


def anchors_of(page: Path) -> set[str]:
    """The ids that GitHub gives to headings."""
    headings = re.findall(r"(?m)^#+ (.+)", FENCED_CODE.sub("", page.read_text()))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each link within the project."""
    prose = re.sub(r"`[^`]*`", "", FENCED_CODE.sub("", page.read_text()))
    targets = [target.partition("#") for target in re.findall(r"\]\(([^)]+)\)", prose) if "://" not in target]
    return [((page.parent / file).resolve() if file else page, anchor) for file, _, anchor in targets]


def resolves(file: Path, anchor: str) -> bool:
    return file.exists() and (not anchor or anchor in anchors_of(file))


def exists(path: str) -> bool:
    return any(tools.ROOT.glob(path.rstrip("./")))


def name_of(page: Path) -> str:
    return page.relative_to(tools.ROOT).as_posix()


class Links(unittest.TestCase):
    maxDiff = None

    def test_every_link_and_anchor_resolves(self) -> None:
        links = [(page, *link) for page in PAGES for link in links_of(page)]
        self.assertGreater(len(links), len(PAGES))
        self.assertEqual([f"{name_of(page)}: {file.name}#{anchor}" for page, file, anchor in links
                          if not resolves(file, anchor)], [])

    def test_the_index_lists_every_page(self) -> None:
        index = tools.ROOT / "docs/README.md"
        listed = {index, *(file for file, _ in links_of(index))}
        self.assertEqual([name_of(page) for page in PAGES if page.parent != tools.ROOT and page not in listed], [])

    def test_every_source_path_in_the_docs_exists(self) -> None:
        # The changelog also names what is gone.
        paths = [(page, path) for page in PAGES if page.name != "CHANGELOG.md"
                 for path in SOURCE_PATH.findall(page.read_text()) if not NOT_PATHS.search(path)]
        self.assertGreater(len(paths), len(PAGES))
        self.assertEqual([f"{name_of(page)}: {path}" for page, path in paths if not exists(path)], [])

    def test_every_page_that_a_source_names_exists(self) -> None:
        files = [file for folder in SOURCE_FOLDERS for file in (tools.ROOT / folder).rglob("*")
                 if file.is_file() and "__pycache__" not in file.parts]
        mentions = [(file, page.decode()) for file in files
                    for page in re.findall(rb"\bdocs/[\w/-]+\.md", file.read_bytes())]
        self.assertGreater(len(mentions), 0)
        self.assertEqual([f"{name_of(file)}: {page}" for file, page in mentions if not exists(page)], [])
