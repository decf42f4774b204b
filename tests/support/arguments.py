"""Types for argparse, which refuse a bad value before a long run starts."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable
from pathlib import Path


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.strip().isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"'{text}' is not a whole number of at least {least}")
        return int(text)
    return whole_number


def folder_to_write(text: str) -> Path:
    """It need not exist yet."""
    folder = Path(text)
    existing = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise argparse.ArgumentTypeError(f"{existing} is not a folder that can be written to")
    return folder


def file_to_write(text: str) -> Path:
    file = Path(text)
    if file.is_dir() or not file.parent.is_dir():
        raise argparse.ArgumentTypeError(f"{file} is a folder, or its folder does not exist")
    folder_to_write(str(file.parent))
    return file


def modules_under(text: str) -> list[Path]:
    path = Path(text)
    if not path.exists():
        raise argparse.ArgumentTypeError(f"{path} does not exist")
    found = sorted(path.rglob("*.spv")) if path.is_dir() else [path]
    if not found:
        raise argparse.ArgumentTypeError(f"there is no *.spv under {path}")
    return found
