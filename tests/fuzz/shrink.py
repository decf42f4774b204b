"""Cuts a failure down to a small test, and names the pass and the rewrite at fault."""

from __future__ import annotations

import difflib
import functools
import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from fuzz import reduce_assembly
from fuzz.assembly import Assembly
from fuzz.checks import Fault, Judge, Optimizer, run_spvopt
from fuzz.subject import BadInput, Pipeline, Subject, flags_of, passes_of, with_made_up_debug_info
from fuzz.syntax import Expression, Node, Statement, render
from support import tools

MOST_REWRITES = 1 << 20
Item = TypeVar("Item")


@dataclass
class Reproducer:
    fault: Fault
    pipeline: Pipeline  # whose last pass is the one at fault
    rewrite: int | None  # the smallest --rewrite-limit that shows the fault
    change: list[str]  # what that rewrite does to the code
    suffix: str
    build: str
    source: str

    @property
    def culprit(self) -> str:
        where = self.pipeline[-1] if self.pipeline else "reading and writing"
        return where if self.rewrite is None else f"{where}, rewrite {self.rewrite}"

    def text(self) -> str:
        """A shader test, as docs/internals/testing.md describes them."""
        header = [f"In {self.culprit}:", *str(self.fault).splitlines()[:6], *self.change, f"build: {self.build}",
                  f"run: {shlex.join(flags_of(self.pipeline))}"]
        comment = ";" if self.suffix == ".spvasm" else "//"
        return "".join(f"{comment} {line}".rstrip() + "\n" for line in header) + self.source


def without_needless(items: tuple[Item, ...], still_fails: Callable[[tuple[Item, ...]], bool]) -> tuple[Item, ...]:
    """Leaves out ever shorter runs of items, starting from the end."""
    length = len(items)
    while length:
        for start in reversed(range(0, len(items), length)):
            if still_fails(fewer := items[:start] + items[start + length:]):
                items = fewer
        length //= 2
    return items


def shrink_tree(root: Node, still_fails: Callable[[], bool]) -> None:
    """Simplifies a program in place. Later nodes go first, since they are the users of what earlier ones declare."""
    def visit(node: Node, kind: type[Node]) -> bool:
        has_shrunk = False
        for index in reversed(range(len(node.children))):
            while isinstance(node.children[index], kind) and replace_child(node, index):
                has_shrunk = True
            has_shrunk |= visit(node.children[index], kind)
        return has_shrunk

    def replace_child(node: Node, index: int) -> bool:
        children = node.children
        for form in children[index].simpler_forms():
            if len(str(form)) < len(str(children[index])):
                node.children = (*children[:index], form, *children[index + 1:])
                if still_fails():
                    return True
        node.children = children
        return False

    while visit(root, Statement) | visit(root, Expression):
        pass


class Shrinker:
    """Only a fault of the same kind as the first one counts."""

    def __init__(self, subject: Subject, pipeline: Pipeline, fault: Fault, optimize: Optimizer = run_spvopt) -> None:
        self._subject, self._pipeline, self._fault, self._optimize = subject, pipeline, fault, optimize
        self._judge = Judge(subject.module(), subject.target_env, optimize)

    def run(self) -> Reproducer:
        target = f"--target-env {self._subject.target_env}"
        self._shrink_pipeline()
        if self._subject.steps:
            test = ".spvasm", f"spirv-as --preserve-numeric-ids {target}", self._shrink_variant().text()
        else:
            shrink_tree(self._subject.program, lambda: self._adopt(self._subject.module))
            test = (f".{self._subject.stage}", f"glslang -V {self._subject.debug_flag} {target}",
                    render(self._subject.program))
        self._shrink_pipeline()
        rewrite = self._first_bad_rewrite()
        return Reproducer(self._fault, self._pipeline, rewrite, self._change(rewrite) if rewrite else [], *test)

    def _fails(self, pipeline: Pipeline, *flags: str) -> bool:
        return self._judge.first_fault([*flags_of(pipeline), *flags], like=self._fault) is not None

    def _adopt(self, build: Callable[[], bytes]) -> bool:
        """Goes on with another module, if it builds and fails in the same way."""
        try:
            judge = Judge(build(), self._subject.target_env, self._optimize)
        except (BadInput, Fault):
            return False
        fault = judge.first_fault(flags_of(self._pipeline), like=self._fault)
        if fault:
            self._judge, self._fault = judge, fault
        return fault is not None

    def _shrink_pipeline(self) -> None:
        if self._fails(spelled_out := passes_of(self._pipeline)):
            self._pipeline = spelled_out
        prefixes = (self._pipeline[:length] for length in range(len(self._pipeline)))
        self._pipeline = without_needless(next(filter(self._fails, prefixes), self._pipeline), self._fails)

    def _shrink_variant(self) -> Assembly:
        """Works on the assembly, since a change to the GLSL would move every transformation to another site."""
        subject = self._subject
        steps = without_needless(subject.steps, lambda fewer: self._adopt(
            lambda: with_made_up_debug_info(replace(subject, steps=fewer).assembly())))
        assembly = replace(subject, steps=steps).assembly()
        while rounds := list(self._reductions(assembly)):
            assembly = rounds[-1]
        return assembly

    def _reductions(self, assembly: Assembly) -> Iterator[Assembly]:
        """One round of edits. Those that were tried before a success are not tried again."""
        number = 0
        while smaller := reduce_assembly.smaller(assembly, number):
            if self._adopt(functools.partial(with_made_up_debug_info, smaller)):
                assembly = smaller
                yield assembly
            else:
                number += 1

    def _first_bad_rewrite(self) -> int | None:
        def fails(limit: int) -> bool:
            return self._fails(self._pipeline, f"--rewrite-limit={limit}")

        good, bad = 0, MOST_REWRITES
        if fails(good) or not fails(bad):
            return None
        while bad - good > 1:
            middle = min(2 * good + 1, (good + bad) // 2)
            good, bad = (good, middle) if fails(middle) else (middle, bad)
        return bad

    def _change(self, rewrite: int) -> list[str]:
        """The code that differs, without the numbers of ids, which all shift."""
        def code(limit: int) -> list[str]:
            output = self._optimize(self._judge.module, *flags_of(self._pipeline), f"--rewrite-limit={limit}",
                                    "--debug-info=strip")
            return re.sub(r"%\d+", "%_", tools.disassemble(output)).splitlines()

        try:
            lines = list(difflib.unified_diff(code(rewrite - 1), code(rewrite), n=0, lineterm=""))
        except (Fault, AssertionError):
            return []
        return [line for line in lines[2:] if not line.startswith("@@")][:12]
