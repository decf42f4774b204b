"""Where a daemon is, and what is needed to be let in."""

from __future__ import annotations

import codecs
import os
import ssl
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Union
from urllib.parse import urlsplit

from ._errors import Unreachable, Unusable

PathLike = Union[str, "os.PathLike[str]"]
CONNECT_SECONDS = 10
LOCAL_SCHEME, LOCAL_FORM = ("pipe", "pipe:NAME") if sys.platform == "win32" else ("unix", "unix:PATH")
DEFAULT_PORTS = {"tcp": None, "tls": None, "http": 80, "https": 443}


@dataclass
class Endpoint:
    text: str
    scheme: str  # an address's, "auto", or "private" for a daemon that ends with the client
    place: str  # the host, the socket's path, the pipe's name, or the program
    port: int = 0
    token: str | None = field(default=None, repr=False)
    tls: ssl.SSLContext | None = None

    @property
    def is_http(self) -> bool:
        return self.scheme in ("http", "https")

    def failure(self, cause: Exception) -> Unreachable:
        is_lasting = isinstance(cause, PermissionError) or (
            isinstance(cause, ssl.SSLError) and not isinstance(cause, (ssl.SSLEOFError, ssl.SSLZeroReturnError)))
        hint = "; tls_ca names the certificate to trust" if isinstance(cause, ssl.SSLCertVerificationError) else ""
        return (Unusable if is_lasting else Unreachable)(f"cannot reach the daemon at {self.text}: {cause}{hint}")


def parse_address(address: str) -> Endpoint:
    scheme, _, place = address.partition(":")
    # With slashes, or as dots, a name could lead out of the pipes' folder.
    is_stray_pipe = scheme == "pipe" and ("/" in place or "\\" in place or not place.strip(". "))
    if scheme == LOCAL_SCHEME and place and not is_stray_pipe:
        return Endpoint(address, scheme, place)
    try:
        parts = urlsplit(address)
        port = parts.port or DEFAULT_PORTS[parts.scheme]
        paths = ("", "/", "/rpc") if parts.scheme.startswith("http") else ("",)
        if parts.scheme in DEFAULT_PORTS and parts.hostname and port and parts.path in paths and not parts.username:
            return Endpoint(address, parts.scheme, parts.hostname, port)
    except (KeyError, ValueError):
        pass
    raise ValueError(f"the address {address!r} is not {LOCAL_FORM}, "
                     "or tcp://, tls://, http:// or https:// with HOST:PORT")


def trim(text: str) -> str:
    return text.strip().removeprefix("\ufeff").strip()


def read_token_file(path: PathLike) -> str:
    contents = Path(path).read_bytes()
    if contents.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in contents:
        raise ValueError(f"the token file {path} is UTF-16 or binary; save it as UTF-8")
    # A UnicodeDecodeError would carry the token into logs.
    lines = map(trim, contents.decode(errors="replace").splitlines())
    token = next((line for line in lines if line), None)
    if token is None:
        raise ValueError(f"the token file {path} has no token in it")
    return token


def choose_token(token: str | None, token_file: PathLike | None) -> str | None:
    if token is not None and token_file is not None:
        raise ValueError("give token or token_file, not both")
    if token is None:
        token = os.environ.get("SPVOPT_TOKEN", "") if token_file is None else read_token_file(token_file)
    token = trim(token)
    if not all("!" <= character <= "~" for character in token):
        raise ValueError("a token is one word of printable ASCII")
    return token or None


def make_endpoint(address: str | None, token: str | None, token_file: PathLike | None, tls_ca: PathLike | None,
                  daemon: PathLike) -> Endpoint:
    address = (os.environ.get("SPVOPT_SERVER", "") if address is None else address).strip()
    if address == "auto":
        return Endpoint(address, "auto", os.fspath(daemon))
    if not address:
        return Endpoint(f"{daemon} --stdio", "private", os.fspath(daemon))
    endpoint = parse_address(address)
    if endpoint.scheme != LOCAL_SCHEME:
        endpoint.token = choose_token(token, token_file)
    if endpoint.scheme in ("tls", "https"):
        endpoint.tls = ssl.create_default_context(cafile=tls_ca or os.environ.get("SPVOPT_TLS_CA") or None)
    elif tls_ca is not None:
        raise ValueError(f"tls_ca is given, but {address} is not encrypted; use tls:// or https://")
    return endpoint
