"""Packs the spvopt package for pip (PEP 517). setuptools would have to be fetched, which a build machine may forbid."""

from __future__ import annotations

import base64
import hashlib
import io
import re
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent
VERSION = re.findall(r'__version__ = "(.*)"', (ROOT / "spvopt/_version.py").read_text())[0]
NAME = f"spvopt-{VERSION}"
METADATA = f"""\
Metadata-Version: 2.1
Name: spvopt
Version: {VERSION}
Summary: A client for spvoptd, the SPIR-V optimizer that keeps debug info true
License: Apache-2.0
Classifier: Typing :: Typed
Requires-Python: >=3.9
""".encode()
WHEEL = b"Wheel-Version: 1.0\nGenerator: spvopt\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def read_files(*patterns: str) -> dict[str, bytes]:
    paths = sorted(path for pattern in patterns for path in ROOT.glob(pattern))
    return {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in paths}


def record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    files = read_files("spvopt/*.py", "spvopt/py.typed")
    files |= {f"{NAME}.dist-info/METADATA": METADATA, f"{NAME}.dist-info/WHEEL": WHEEL}
    record = f"{NAME}.dist-info/RECORD"
    files[record] = "".join([*(record_line(*file) for file in files.items()), f"{record},,\n"]).encode()
    path = Path(wheel_directory, f"{NAME}-py3-none-any.whl")
    with zipfile.ZipFile(path, "w") as wheel:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)  # with a fixed date, so that the same sources give the same wheel
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return path.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    files = read_files("pyproject.toml", "backend.py", "spvopt/*.py", "spvopt/py.typed") | {"PKG-INFO": METADATA}
    path = Path(sdist_directory, f"{NAME}.tar.gz")
    with tarfile.open(path, "w:gz") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(f"{NAME}/{name}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return path.name
