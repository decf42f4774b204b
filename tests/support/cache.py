"""Remembers on disk what a slow checker said about some bytes.

Most passes leave most shaders alone, and every build of spvopt writes the same bytes, so the same question comes again
and again. Nothing that spvopt does is remembered here: a test always runs it.
"""

from __future__ import annotations

import functools
import hashlib
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import ParamSpec, TypeVar

SUPPORT = Path(__file__).resolve().parent
FOLDER = SUPPORT.parents[1] / "build-test-cache"

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()


def contents(paths: Iterable[Path]) -> list[str]:
    """Stands for some files in a key."""
    return [hashlib.sha256(path.read_bytes()).hexdigest() for path in sorted(paths)]


def remembered(inputs: Callable[[], object]) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Decorates a function whose arguments have a faithful repr. An exception is not remembered.

    The key has the arguments, Python's version, and the source of the function's folder and of this one. `inputs` gives
    whatever else the result depends on, such as a tool's version.
    """
    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @functools.cache
        def checker() -> str:
            sources = {*SUPPORT.glob("*.py"), *Path(function.__code__.co_filename).resolve().parent.glob("*.py")}
            return digest((sys.version, contents(sources), inputs()))

        @functools.wraps(function)
        def look_up(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
            path = FOLDER / function.__name__ / digest((checker(), arguments, keywords))
            if not path.exists():
                write_whole(path, pickle.dumps(function(*arguments, **keywords)))
            result: Result = pickle.loads(path.read_bytes())
            return result

        return look_up

    return decorate


def write_whole(path: Path, data: bytes) -> None:
    """Tests run in parallel, so a file appears by a rename."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(data)
    Path(file.name).replace(path)
