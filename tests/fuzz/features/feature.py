"""What a feature adds to a program."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from fuzz.statements import Statements
from fuzz.syntax import BOOL, INT, Expression, Node, Statement, Type


class Feature:
    """`declarations` comes first, and may bind variables, which all of the program's code then reads and writes."""

    stages: tuple[str, ...] = ("comp", "frag", "geom")
    needs_neighbours = False  # whether it is pointless in a workgroup of one
    extensions: tuple[str, ...] = ()
    oldest_vulkan = 0
    transformations: tuple[str, ...] = ()

    def __init__(self, code: Statements, has_neighbours: bool) -> None:
        self.code, self.rng, self.has_neighbours = code, code.rng, has_neighbours

    def declarations(self) -> Iterator[Node]:
        return iter(())

    def opening(self) -> Iterator[Node]:
        """The start of main, which gives the bound variables their first values. It is not shrunk."""
        return iter(())

    def statements(self) -> list[Callable[[], Node]]:
        """Main is sure to have one of these, and any block may."""
        return []

    def integers(self) -> list[Callable[[int], Node]]:
        """Expressions of type int, by the depth of their operands."""
        return []

    def statement(self, form: str) -> Node:
        """In a form, `$` is any int and `$?` is any bool."""
        return Statement(form.replace("$?", "$") + "\n", *self._operands(form, 1))

    def integer(self, form: str, depth: int) -> Node:
        return Expression(INT, form.replace("$?", "$"), *self._operands(form, depth))

    def expression(self, form: str) -> Node:
        return Node(form.replace("$?", "$"), *self._operands(form, 1))

    def show(self, place: str, found: Type) -> str:
        """A statement that makes part of a variable count."""
        return f"sum = sum * 31 + {self.code.digest(place, found)};"

    def _operands(self, form: str, depth: int) -> list[Node]:
        return [self.code.value(BOOL if hole == "$?" else INT, depth) for hole in re.findall(r"\$\??", form)]
