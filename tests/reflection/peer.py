"""Compares `spvopt reflect` with `spirv-cross --reflect`. Run it on modules to count each kind of difference.

docs/reference/reflection.md explains the kinds.
"""

from __future__ import annotations

import json
import math
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = Any
# What spirv-cross has no word for, or numbers by the module's ids.
OURS_ALONE = {"used", "descriptor_type", "instance_name", "component", "array_strides", "array_default", "patch",
              "per_primitive", "xfb_buffer", "xfb_stride", "entry_points", "variable_id", "workgroup_size_default"}
MORE_THAN_THEIRS = {"members": {"readonly", "writeonly", "restrict", "coherent", "volatile"},
                    "push_constants": {"block_size"}}
NO_VARIABLES = {"types", "entryPoints", "layoutHash"}


def is_made_up(name: str) -> bool:
    """For what has no name, spirv-cross makes one of an id or a member's number."""
    return not name.strip("_m0123456789")


def agree(key: str, ours: Json, theirs: Json) -> bool:
    if key == "name":
        return bool(ours == theirs or (not ours and is_made_up(theirs)))
    if key == "default_value" and isinstance(theirs, float) and ours is not None:
        return math.isclose(ours, theirs, rel_tol=1e-12)
    return bool(ours == theirs)


class Comparison:
    def __init__(self, ours: Json, theirs: Json) -> None:
        self.ours, self.theirs = ours, theirs
        self.seen: set[tuple[str, str]] = set()

    def lengths(self, item: Json, constants: Json) -> list[object]:
        ids = {each["variable_id"]: each["id"] for each in constants.get("specialization_constants", ())}
        return [length if is_literal else f"spec {ids.get(length)}"
                for length, is_literal in zip(item.get("array", ()), item.get("array_size_is_literal", ()))]

    def items(self, group: str, ours: Json, theirs: Json) -> Iterator[str]:
        if self.lengths(ours, self.ours) != self.lengths(theirs, self.theirs):
            yield f"{group}: array"
        for key in sorted((ours.keys() | theirs.keys()) - OURS_ALONE - {"type", "array", "members"}):
            if key not in theirs:
                if key not in MORE_THAN_THEIRS.get(group, ()):
                    yield f"{group}: only we give {key}"
            elif key not in ours:
                yield f"{group}: only they give {key}"
            elif not agree(key, ours[key], theirs[key]):
                yield f"{group}: {key}"
        yield from self.types(group, ours.get("type", ""), theirs.get("type", ""))

    def types(self, group: str, ours: str, theirs: str) -> Iterator[str]:
        if not ours.startswith("_") or theirs not in self.theirs.get("types", ()):
            if ours != theirs:
                yield f"{group}: type {'struct' if ours.startswith('_') else ours} is {theirs.rstrip('0123456789')}"
        elif (ours, theirs) not in self.seen:
            self.seen.add((ours, theirs))
            one, other = self.ours["types"][ours], self.theirs["types"][theirs]
            if len(one.get("members", ())) != len(other.get("members", ())):
                yield "types: members"
                return
            if "members" in one:
                yield from self.items("types", one, other)
            else:
                yield from self.types(group, one["type"], other.get("type", ""))
            for member, their_member in zip(one.get("members", ()), other.get("members", ())):
                yield from self.items("members", member, their_member)

    def lists(self, group: str) -> Iterator[str]:
        def place(item: Json) -> tuple[object, ...]:
            return tuple(item.get(key) for key in ("set", "binding", "location", "id"))

        left = list(self.theirs.get(group, ()))
        has_several = len(self.ours["entryPoints"]) > 1
        for ours in self.ours.get(group, ()):
            # They describe the module's first entry point alone.
            if 0 not in ours.get("entry_points", [0]):
                continue
            there = [item for item in left if place(item) == place(ours)]
            if not there:
                yield "several entry points" if has_several else f"{group}: only we list one"
                continue
            theirs = next((item for item in there if item["name"] == ours["name"]), there[0])
            left.remove(theirs)
            yield from self.items(group, ours, theirs)
        yield from (f"{group}: only they list one" for _ in left)

    def differences(self) -> Iterator[str]:
        entries = [sorted(side["entryPoints"], key=lambda entry: (entry["name"], entry["mode"]))
                   for side in (self.ours, self.theirs)]
        for ours, theirs in zip(*entries, strict=True):
            yield from self.items("entryPoints", ours, theirs)
        for group in (self.ours.keys() | self.theirs.keys()) - NO_VARIABLES:
            yield from self.lists(group)


def differences(spvopt: str | Path, spirv_cross: str | Path, module: Path) -> set[str]:
    reflections = []
    for who, command in (("we", [spvopt, "reflect", module]), ("they", [spirv_cross, module, "--reflect"])):
        run = subprocess.run(command, capture_output=True, check=False)
        try:
            reflections.append(json.loads(run.stdout))
        except ValueError:
            return {f"{who} give no JSON"}
    return set(Comparison(*reflections).differences())


def main(spvopt: str, spirv_cross: str, *modules: str) -> None:
    counts: Counter[str] = Counter()
    examples = {}
    for module in modules:
        for kind in differences(spvopt, spirv_cross, Path(module)) or {"the same"}:
            counts[kind] += 1
            examples[kind] = module
    for kind, count in counts.most_common():
        print(f"{count:6} {kind}, as in {examples[kind]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
