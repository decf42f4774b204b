"""Random GLSL statements and functions that end, and that are defined for all inputs and spec constants."""

from __future__ import annotations

import contextlib
import itertools
import random
import re
from collections.abc import Callable, Iterator

from fuzz.expressions import Expressions, Signature, Variable
from fuzz.syntax import BOOL, FLOAT, INT, UINT, VOID, Node, Statement, Type, sequence

RESULTS = 8
MOST_TRIPS = 4
DEEPEST_NESTING = 4
# `I` is the counter, and `$` an int.
COUNTED_LOOPS = (
    "int I = 0; I < 3; I++", "int I = 0; I < 2; ++I", "int I = 0; I < 1; I++", "int I = 2; I < 2; I++",
    "int I = 3; I > 0; I--", "int I = 2; I >= 0; I -= 2", "int I = -2; I <= 4; I += 3", "int I = 1; I < 9; I *= 2",
    "int I = 0; I != 4; I += 2", "int I = 9; 0 < I; I >>= 1", "int I = 0x7ffffffe; I > 0; I++",
    "int I = -2; uint(I) > 1u; I++", "int I = 0; I < ($ & 3); I++", "int I = $ & 3; I < 4; I++",
    "int I = 0; I < 3; I += 1 + ($ & 1)", "int I = 0; I < 4 && $ != 1; I++")


class Statements(Expressions):
    def __init__(self, rng: random.Random) -> None:
        super().__init__(rng, [INT, INT, INT, UINT, BOOL])
        self.extra_statements: list[Callable[[], Node]] = []  # from the program's features
        self._numbers = itertools.count()
        self._statements_left = 0
        self._result = VOID
        self._jumps: tuple[str, ...] = ()

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def bind(self, name: str, value_type: Type, is_writable: bool = True) -> str:
        self.scopes[-1][name] = Variable(name, value_type, is_writable)
        return name

    @contextlib.contextmanager
    def scope(self, *jumps: str, trips: int = 1) -> Iterator[None]:
        outer = self._jumps, self.repeats
        self._jumps, self.repeats = self._jumps + jumps, self.repeats * trips
        self.scopes.append({})
        yield
        self.scopes.pop()
        self._jumps, self.repeats = outer

    def storable_type(self) -> Type:
        """Floats in a buffer would not be whole numbers, and glslang's copy of an array of bools from one is invalid.
        Narrow types need more of a device there, so they are left to a feature."""
        def fits(found: Type) -> bool:
            return all(map(fits, found.parts)) if found.parts else found not in (FLOAT, BOOL) and found.width >= 32
        return self.rng.choice(list(filter(fits, self.types)))

    def function(self, statements: int) -> Node:
        name, self._result = self.name("f"), VOID if self.chance(0.2) else self.any_type()
        parameters = tuple((self.rng.choice(("in", "in", "const", "out", "inout")), self.any_type())
                           for _ in range(self.rng.randint(0, 3)))
        self.cost, self._statements_left = 0, statements
        with self.scope():
            declared, body = [], list[Node]()
            for qualifier, each in parameters:
                parameter = self.name("p")
                declared.append(f"{qualifier} {each} {parameter}")
                if qualifier == "out":
                    body.append(Node(f"{parameter} = $;\n", self.value(each, 1)))
                self.bind(parameter, each, qualifier != "const")
            body += self.statements(statements)
            ending = Node("") if self._result == VOID else self._return()
        self.functions.append(Signature(name, self._result, parameters, self.cost))
        return Statement(f"{self._result} {name}({', '.join(declared)}) {{\n{'$' * len(body)}$}}\n", *body, ending)

    def main_body(self, statements: int, required: list[Callable[[], Node]]) -> Node:
        """Each of `required` makes a statement that is in no loop or branch."""
        self._result, self.cost, self._statements_left = VOID, 0, statements
        with self.scope():
            early = self.rng.randint(0, len(required))
            body = [make() for make in required[:early]] + self.statements(statements)
            body += (make() for make in required[early:])
            body += (self.call_statement() for _ in self.functions)
            shown = [each for each in self.variables() if each.is_writable and each.name[0] != "b"]
            for index, variable in enumerate(shown[-RESULTS:]):
                if self.chance(0.8):
                    body.append(Statement(f"results[{index}] += {self.digest(variable.name, variable.type)};\n"))
        return sequence(body)

    def digest(self, place: str, found: Type) -> str:
        """An int that depends on some of a variable's scalars. The others may be dead."""
        if not found.parts:
            return f"int({place} ^ {place} >> 32)" if found.width == 64 else f"int({place})"
        indexes = self.rng.sample(range(len(found.parts)), min(len(found.parts), self.rng.randint(1, 2)))
        selector = "{}.m{}" if found.kind == "struct" else "{}[{}]"
        return " + 3 * ".join(self.digest(selector.format(place, index), found.parts[index]) for index in indexes)

    def statements(self, most: int) -> list[Node]:
        simple: list[Callable[[], Node]] = [*[self._declaration] * 3, *[self._assignment] * 4, self._output,
                                            self.call_statement, self._copy]
        nested: list[Callable[[], Node]] = [self._if, self._if, self._early_exit, self._early_exit, self._for,
                                            self._for, self._while, self._switch, self._guarded_variable]
        made: list[Node] = []
        while len(made) < most and (self._statements_left > 0 or not made):
            self._statements_left -= 1
            may_nest = self._statements_left >= 0 and len(self.scopes) <= DEEPEST_NESTING + 1
            if may_nest and self.extra_statements and self.chance(0.15):
                made.append(self.rng.choice(self.extra_statements)())
            else:
                made.append(self.rng.choice(nested if may_nest and self.chance(0.45) else simple)())
        return made

    def block(self, jump_chance: float = 0.0) -> Node:
        with self.scope():
            body = self.statements(self.rng.randint(1, 3))
            return sequence(body + [self._jump()] if self.chance(jump_chance) else body)

    def straight_block(self) -> Node:
        """A few statements that do not leave."""
        with self.scope():
            return sequence([self._assignment(1), self.call_statement()])

    def _declaration(self) -> Node:
        declared = self.any_type()
        value = self.value(declared)
        outer = [each.name for each in self.variables()
                 if re.fullmatch(r"[vg]\d+", each.name) and each.name not in self.scopes[-1]]
        name = self.rng.choice(outer) if outer and self.chance(0.2) else self.name("v")
        return Statement(f"{declared} {self.bind(name, declared)} = $;\n", value)

    def _assignment(self, depth: int = 2) -> Node:
        assigned = self.writable_type()
        target = self.place(assigned, 2, to_write=True)
        assert target
        is_integer = assigned.kind in ("scalar", "vector") and assigned.scalar not in (BOOL, FLOAT)
        operator = self.rng.choice(("=", "=", "+=", "-=", "^=", "*=", "|=")) if is_integer else "="
        if self.chance(0.1):
            return Statement(f"$ = $;\n$ {operator} $;\n", target, self.value(assigned, 1), target,
                             self.value(assigned, 1))
        return Statement(f"$ {operator} $;\n", target, self.value(assigned, depth))

    def _copy(self) -> Node:
        """Swaps and plain copies make phis that read one another."""
        copied = self.writable_type()
        first, second = (self.place(copied, 0, to_write=True) for _ in range(2))
        name = self.bind(self.name("v"), copied)
        return Statement(f"{copied} {name} = {first};\n$", Statement(f"{first} = {second};\n{second} = {name};\n"))

    def _output(self) -> Node:
        form = self.rng.choice(("sum = sum * 31 + $;\n", "sum = sum * 31 + $;\n", "atomicAdd(sum, $);\n",
                                f"results[$ & {RESULTS - 1}] = $;\n"))
        return Statement(form, *(self.value(INT) for _ in range(form.count("$"))))

    def call_statement(self) -> Node:
        result = self.rng.choice(self.functions).result if self.functions else VOID
        call = self.call(None if result == VOID else result, 1)
        if call is None:
            return self._output()
        if result == VOID:
            return Statement("$;\n", call)
        return Statement(f"{result} {self.bind(self.name('v'), result)} = $;\n", call)

    def _return(self) -> Node:
        return Node("return;\n") if self._result == VOID else Node("return $;\n", self.value(self._result))

    def _jump(self) -> Node:
        if self._jumps and self.chance(0.7):
            return Statement(f"{self.rng.choice(self._jumps)};\n")
        return Statement("$", self._return())

    def _early_exit(self) -> Node:
        if self._result == VOID and not self._jumps and self.chance(0.7):
            return self._if()
        return Statement("if ($) {\n$}\n", self.value(BOOL), self._jump())

    def _if(self) -> Node:
        if self.chance(0.5):
            return Statement("if ($) {\n$}\n", self.value(BOOL), self.block(0.2))
        return Statement("if ($) {\n$} else {\n$}\n", self.value(BOOL), self.block(0.2), self.block(0.2))

    def _guarded_variable(self) -> Node:
        """A variable that is undefined on one path, and read only on the other."""
        guard, name, declared = self.name("known"), self.name("maybe"), self.any_type()
        opening = self.value(BOOL), self.value(declared, 1), self.block()
        with self.scope():
            self.bind(name, declared)
            use = Statement(f"sum ^= {self.digest(name, declared)};\n")
            return Statement(f"bool {guard} = $;\n{declared} {name};\nif ({guard}) {{\n{name} = $;\n}}\n"
                             f"{{\n$}}\nif ({guard}) {{\n$$}}\n", *opening, use, self._assignment(1))

    def _loop_body(self, counter: str) -> Node:
        self.bind(counter, INT, is_writable=False)
        return self.block(0.1)

    def _for(self) -> Node:
        if self.repeats > MOST_TRIPS ** 2:
            return self._if()
        counter, form = self.name("i"), self.rng.choice(COUNTED_LOOPS)
        control = "" if self.chance(0.8) else self.rng.choice(("[[unroll]] ", "[[dont_unroll]] "))
        with self.scope("break", "continue", trips=MOST_TRIPS):
            operands = [self.value(INT) for _ in range(form.count("$"))]
            body = self._loop_body(counter)
        return Statement(f"{control}for ({form.replace('I', counter)}) {{\n$}}\n", *operands, body)

    def _while(self) -> Node:
        if self.repeats > MOST_TRIPS ** 2:
            return self._if()
        counter, trips = self.name("i"), self.rng.randint(1, MOST_TRIPS - 1)
        with self.scope("break", "continue", trips=MOST_TRIPS):
            also = Statement(" && $", self.value(BOOL)) if self.chance(0.5) else Node("")
            body = self._loop_body(counter)
        start = f"int {self.bind(counter, INT, is_writable=False)} = 0;\n"
        return self.rng.choice((
            Statement(f"{start}while ({counter}++ < {trips}$) {{\n$}}\n", also, body),
            Statement(f"{start}do {{\n$}} while (++{counter} < {trips}$);\n", body, also),
            Statement(f"{start}while (true) {{\nif (!(++{counter} <= {trips}$)) {{\nbreak;\n}}\n$}}\n", also, body),
            Statement(f"{start}do {{\n$}} while (false);\n", body)))

    def _switch(self) -> Node:
        selector = self.value(INT)
        labels = [f"case {number}:" for number in self.rng.sample(range(4), self.rng.randint(1, 3))]
        if self.chance(0.6):
            labels.insert(self.rng.randint(0, len(labels)), "default:")
        cases: list[Node] = []
        with self.scope("break"):
            for label in labels:
                if label != labels[-1] and self.chance(0.2):
                    cases.append(Statement(f"{label}\n"))
                else:
                    ending = Statement("break;\n" * self.chance(0.6))
                    cases.append(Statement(f"{label} {{\n$$}}\n", self.block(0.2), ending))
        return Statement("switch ($ & 3) {\n$}\n", selector, sequence(cases))
