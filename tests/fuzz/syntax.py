"""GLSL types, and program text as a tree that knows how each of its nodes could be simpler."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

Kind = TypeVar("Kind", bound="Node")


@dataclass(frozen=True)
class Type:
    """`parts` are the components, columns, elements or members."""

    name: str
    kind: str = "scalar"
    parts: tuple[Type, ...] = ()

    def __str__(self) -> str:
        return self.name

    @property
    def scalar(self) -> Type:
        """The type of the first scalar within."""
        return self.parts[0].scalar if self.parts else self

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts) or 1

    @property
    def is_signed(self) -> bool:
        return self.scalar.name.startswith("int")

    @property
    def width(self) -> int:
        if self.scalar.name == "double":
            return 64
        return int("".join(filter(str.isdigit, self.scalar.name)) or 32)

    def contains(self, wanted: Type) -> bool:
        """Whether selecting and swizzling can get `wanted` from a value of this type."""
        if self.kind == wanted.kind == "vector":
            return self.scalar == wanted.scalar and self.size >= wanted.size
        return self == wanted or any(part.contains(wanted) for part in self.parts)

    def uniform(self, number: int) -> str:
        """A constant that has `number` in every scalar."""
        if self == INT:
            return str(number)
        if self.kind in ("array", "struct"):
            return f"{self}({', '.join(part.uniform(number) for part in self.parts)})"
        return f"{self}({number})"


VOID, BOOL, INT, UINT, FLOAT = map(Type, ("void", "bool", "int", "uint", "float"))
OTHER_WIDTHS = tuple(map(Type, ("int64_t", "uint64_t", "int16_t", "uint16_t", "int8_t", "uint8_t")))


def vector(scalar: Type, count: int) -> Type:
    if count == 1:
        return scalar
    return Type(f"{'' if scalar == FLOAT else scalar.name[0]}vec{count}", "vector", (scalar,) * count)


def matrix(count: int) -> Type:
    return Type(f"mat{count}", "matrix", (vector(FLOAT, count),) * count)


def array(element: Type, count: int) -> Type:
    base, bracket, inner_lengths = element.name.partition("[")
    return Type(f"{base}[{count}]{bracket}{inner_lengths}", "array", (element,) * count)


class Node:
    """Text in which each `$` stands for the next child.

    Whatever keeps a program well defined, such as the mask on a shift, is in the text and not in a child. Any node can
    therefore give way to one of its `simpler_forms`, and the program stays well defined if it still compiles.
    """

    def __init__(self, text: str, *children: Node) -> None:
        self.text, self.children = text, children

    def __str__(self) -> str:
        first, *rest = self.text.split("$")
        return first + "".join(f"{child}{text}" for child, text in zip(self.children, rest, strict=True))

    def simpler_forms(self) -> Iterator[Node]:
        return iter(())

    def nearest(self, kind: type[Kind]) -> Iterator[Kind]:
        """The nodes of a class below this one, but not those below one another."""
        for child in self.children:
            yield from [child] if isinstance(child, kind) else child.nearest(kind)


class Statement(Node):
    """Also a declaration or a list of statements: anything that may be left out."""

    def simpler_forms(self) -> Iterator[Node]:
        yield Node("")
        if self.text.strip("$"):
            yield from self.nearest(Statement)


class Expression(Node):
    def __init__(self, value_type: Type, text: str, *children: Node) -> None:
        super().__init__(text, *children)
        self.type = value_type

    def simpler_forms(self) -> Iterator[Node]:
        yield Node(self.type.uniform(1))
        yield from (each for each in self.nearest(Expression) if each.type == self.type)


def sequence(statements: list[Node]) -> Node:
    return Statement("$" * len(statements), *statements)


def holes(count: int) -> str:
    return ", ".join("$" * count)


def render(program: Node) -> str:
    lines, depth = [], 0
    for line in filter(None, str(program).splitlines()):
        depth -= line.startswith("}")
        lines.append("    " * depth + line + "\n")
        depth += line.endswith("{")
    return "".join(lines)
