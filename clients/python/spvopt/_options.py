"""The parameters of a request: the protocol's, in snake_case."""

from __future__ import annotations

import base64
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypedDict, Union

from ._results import Json

if TYPE_CHECKING:
    from typing_extensions import Unpack  # type checkers bring their own

SpecValue = Union[bool, int, float, str]
SpecValues = Union[Mapping[int, SpecValue], Mapping[str, SpecValue], Mapping[Union[int, str], SpecValue]]
Level = Literal["off", "on", "warning", "error"]
LARGEST_EXACT_NUMBER = 10**15 - 1


class CheckOptions(TypedDict, total=False):
    target_env: str
    warnings: Mapping[str, Level]
    warnings_as_errors: bool
    name: str
    build_id: str
    priority: Literal["interactive", "batch"]
    timeout_ms: int
    supersede: bool


class LintOptions(CheckOptions, total=False):
    skip_validation: bool
    unlegalized: bool


class Options(LintOptions, total=False):
    pipeline: str
    debug_info: Literal["keep", "lines", "strip", "split"]
    keep_names: bool
    reflection: bool
    drop_shader_debug_info: bool
    source_prefix_map: list[str]
    spec_constants: SpecValues
    spec_defaults: SpecValues
    preserve_bindings: bool
    preserve_interface: bool
    preserve_spec_constants: bool
    live_locations: str
    live_built_ins: str
    strict_float: bool
    remarks: bool
    max_id_bound: int
    rewrite_limit: int
    validate_after_all: bool
    publish: bool
    channel: str


@dataclass(init=False)
class Job:
    """A module of a batch, with options that replace the batch's."""

    module: bytes = field(repr=False)
    options: Options

    def __init__(self, module: bytes, **options: Unpack[Options]) -> None:
        self.module = module
        self.options = options


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.capitalize, rest))


def write_spec_value(value: SpecValue) -> SpecValue:
    """The daemon reads a string by the constant's type, so a 64-bit integer keeps every bit."""
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"JSON has no {value}; give the constant's bits, such as '0x7f800000'")
    return repr(value) if not isinstance(value, str) and abs(value) > LARGEST_EXACT_NUMBER else value


def write_params(module: bytes, options: Mapping[str, Json]) -> dict[str, Json]:
    """Names are left for the daemon to judge, so this client can use the options of a newer one."""
    if not isinstance(module, (bytes, bytearray, memoryview)):
        raise TypeError(f"a module is bytes, not {type(module).__name__}; read a file with Path.read_bytes()")
    params = {camel_case(name): value for name, value in options.items() if value is not None}
    for name in params.keys() & {"specConstants", "specDefaults"}:
        params[name] = {str(id): write_spec_value(value) for id, value in params[name].items()}
    return params | {"module": base64.b64encode(module).decode()}
