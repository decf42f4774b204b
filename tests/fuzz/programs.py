"""Random GLSL compute programs that end, and that are defined for all inputs and spec constants."""

from __future__ import annotations

import contextlib
import itertools
import random
from collections.abc import Callable, Iterator

from fuzz.expressions import Expressions, Signature, Variable
from fuzz.syntax import (BOOL, FLOAT, INT, OTHER_WIDTHS, UINT, VOID, Node, Statement, Type, array, matrix, sequence,
                         vector)

STATEMENTS = 14
LARGEST_TYPE = 10  # in scalars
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


def generate(seed: int) -> Node:
    return _Generator(random.Random(f"program {seed}")).program()


class _Generator(Expressions):
    def __init__(self, rng: random.Random) -> None:
        super().__init__(rng, [INT, INT, INT, UINT, BOOL])
        self._numbers = itertools.count()
        self._statements_left = 0
        self._result = VOID
        self._jumps: tuple[str, ...] = ()

    def program(self) -> Node:
        declarations = [*self._declare_types(), *self._declare_interface(), *self._declare_globals()]
        count = self.rng.randint(0, 3)
        functions = [self._function(STATEMENTS // (count + 2) + 1) for _ in range(count)]
        main = self._main(2 * STATEMENTS // (count + 2))
        return Node("#version 460\n$layout(local_size_x = 1) in;\n$$$", self._extensions(), sequence(declarations),
                    sequence(functions), main)

    def _name(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def _bind(self, name: str, value_type: Type, is_writable: bool = True) -> str:
        self.scopes[-1][name] = Variable(name, value_type, is_writable)
        return name

    @contextlib.contextmanager
    def _scope(self, *jumps: str, trips: int = 1) -> Iterator[None]:
        outer = self._jumps, self.repeats
        self._jumps, self.repeats = self._jumps + jumps, self.repeats * trips
        self.scopes.append({})
        yield
        self.scopes.pop()
        self._jumps, self.repeats = outer

    def _extensions(self) -> Node:
        names = ["GL_EXT_control_flow_attributes"]
        if any(each in OTHER_WIDTHS for each in self.types):
            names.append("GL_EXT_shader_explicit_arithmetic_types")
        return sequence([Statement(f"#extension {name} : require\n") for name in names])

    def _declare_types(self) -> Iterator[Node]:
        """Each program has only a few types, so that its variables and functions often fit together."""
        self.types += (vector(self.rng.choice((INT, INT, UINT)), self.rng.randint(2, 4))
                       for _ in range(self.rng.randint(0, 2)))
        if self.chance(0.3):
            count = self.rng.randint(2, 3)
            self.types += [FLOAT, vector(FLOAT, count), matrix(count)]
        if self.chance(0.2):
            self.types += [self.rng.choice(OTHER_WIDTHS)] * 2
        for _ in range(self.rng.randint(0, 4)):
            parts = tuple(self.rng.choice(self.types[-4:]) for _ in range(self.rng.randint(1, 3)))
            is_struct = self.chance(0.5)
            made = Type(self._name("S"), "struct", parts) if is_struct else array(parts[0], self.rng.randint(1, 4))
            if made.size <= LARGEST_TYPE:
                self.types.append(made)
                if is_struct:
                    yield Statement(f"struct {made} {{ {''.join(f'{t} m{i}; ' for i, t in enumerate(parts))}}};\n")

    def _storable_type(self) -> Type:
        """Floats in a buffer would not be whole numbers, other widths would need more capabilities, and glslang's copy
        of an array of bools from a buffer is invalid."""
        unfit = (FLOAT, BOOL, *OTHER_WIDTHS)
        return self.rng.choice([each for each in self.types if not any(map(each.contains, unfit))])

    def _declare_interface(self) -> Iterator[Node]:
        def members(prefix: str, types: list[Type], is_writable: bool) -> Node:
            return sequence([Statement(f"{each} {self._bind(self._name(prefix), each, is_writable)}; ")
                             for each in types])

        yield Statement(f"layout(std430, binding = 0) buffer Results {{ int sum; int results[{RESULTS}]; $}};\n",
                        members("b", [self._storable_type(), INT], True))
        block = self.rng.choice(("layout(binding = 1) uniform", "layout(push_constant) uniform",
                                 "layout(binding = 1) readonly buffer"))
        yield Statement(f"{block} Inputs {{ $}};\n", members("u", [self._storable_type(), INT, INT], False))

    def _declare_globals(self) -> Iterator[Node]:
        for spec_id in range(self.rng.choice((0, 0, 1, 2))):
            each = self.rng.choice((INT, UINT, BOOL))
            name = self._bind(self._name("SPEC"), each, False)
            yield Statement(f"layout(constant_id = {spec_id}) const {each} {name} = {self.constant(each)};\n")
        for _ in range(self.rng.randint(0, 3)):
            each, is_writable = self.any_type(), self.chance(0.75)
            name = self._bind(self._name("g"), each, is_writable)
            yield Statement(f"{'' if is_writable else 'const '}{each} {name} = {self.constant(each)};\n")

    def _function(self, statements: int) -> Node:
        name, self._result = self._name("f"), VOID if self.chance(0.2) else self.any_type()
        parameters = tuple((self.rng.choice(("in", "in", "const", "out", "inout")), self.any_type())
                           for _ in range(self.rng.randint(0, 3)))
        self.cost, self._statements_left = 0, statements
        with self._scope():
            declared, body = [], list[Node]()
            for qualifier, each in parameters:
                parameter = self._name("p")
                declared.append(f"{qualifier} {each} {parameter}")
                if qualifier == "out":
                    body.append(Node(f"{parameter} = $;\n", self.value(each, 1)))
                self._bind(parameter, each, qualifier != "const")
            body += self._statements(statements)
            ending = Node("") if self._result == VOID else self._return()
        self.functions.append(Signature(name, self._result, parameters, self.cost))
        return Statement(f"{self._result} {name}({', '.join(declared)}) {{\n{'$' * len(body)}$}}\n", *body, ending)

    def _main(self, statements: int) -> Node:
        self._result, self.cost, self._statements_left = VOID, 0, statements
        with self._scope():
            body = self._statements(statements)
            body += (self._call_statement() for _ in self.functions)
            shown = [each for each in self.variables() if each.is_writable and each.name[0] != "b"]
            for index, variable in enumerate(shown[-RESULTS:]):
                if self.chance(0.8):
                    body.append(Statement(f"results[{index}] += {self._digest(variable.name, variable.type)};\n"))
        return Node("void main() {\n$}\n", sequence(body))

    def _digest(self, place: str, found: Type) -> str:
        """An int that depends on some of a variable's scalars. The others may be dead."""
        if not found.parts:
            return f"int({place} ^ {place} >> 32)" if found.width == 64 else f"int({place})"
        indexes = self.rng.sample(range(len(found.parts)), min(len(found.parts), self.rng.randint(1, 2)))
        selector = "{}.m{}" if found.kind == "struct" else "{}[{}]"
        return " + 3 * ".join(self._digest(selector.format(place, index), found.parts[index]) for index in indexes)

    def _statements(self, most: int) -> list[Node]:
        simple: list[Callable[[], Node]] = [*[self._declaration] * 3, *[self._assignment] * 4, self._output,
                                            self._call_statement, self._copy]
        nested: list[Callable[[], Node]] = [self._if, self._if, self._early_exit, self._early_exit, self._for,
                                            self._for, self._while, self._switch, self._guarded_variable]
        made: list[Node] = []
        while len(made) < most and (self._statements_left > 0 or not made):
            self._statements_left -= 1
            may_nest = self._statements_left >= 0 and len(self.scopes) <= DEEPEST_NESTING + 1
            made.append(self.rng.choice(nested if may_nest and self.chance(0.45) else simple)())
        return made

    def _block(self, jump_chance: float = 0.0) -> Node:
        with self._scope():
            body = self._statements(self.rng.randint(1, 3))
            return sequence(body + [self._jump()] if self.chance(jump_chance) else body)

    def _declaration(self) -> Node:
        declared = self.any_type()
        value = self.value(declared)
        outer = [each.name for each in self.variables() if each.name[0] in "vg" and each.name not in self.scopes[-1]]
        name = self.rng.choice(outer) if outer and self.chance(0.2) else self._name("v")
        return Statement(f"{declared} {self._bind(name, declared)} = $;\n", value)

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
        name = self._bind(self._name("v"), copied)
        return Statement(f"{copied} {name} = {first};\n$", Statement(f"{first} = {second};\n{second} = {name};\n"))

    def _output(self) -> Node:
        form = self.rng.choice(("sum = sum * 31 + $;\n", "sum = sum * 31 + $;\n", "atomicAdd(sum, $);\n",
                                f"results[$ & {RESULTS - 1}] = $;\n"))
        return Statement(form, *(self.value(INT) for _ in range(form.count("$"))))

    def _call_statement(self) -> Node:
        result = self.rng.choice(self.functions).result if self.functions else VOID
        call = self.call(None if result == VOID else result, 1)
        if call is None:
            return self._output()
        if result == VOID:
            return Statement("$;\n", call)
        return Statement(f"{result} {self._bind(self._name('v'), result)} = $;\n", call)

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
            return Statement("if ($) {\n$}\n", self.value(BOOL), self._block(0.2))
        return Statement("if ($) {\n$} else {\n$}\n", self.value(BOOL), self._block(0.2), self._block(0.2))

    def _guarded_variable(self) -> Node:
        """A variable that is undefined on one path, and read only on the other."""
        guard, name, declared = self._name("known"), self._name("maybe"), self.any_type()
        opening = self.value(BOOL), self.value(declared, 1), self._block()
        with self._scope():
            self._bind(name, declared)
            use = Statement(f"sum ^= {self._digest(name, declared)};\n")
            return Statement(f"bool {guard} = $;\n{declared} {name};\nif ({guard}) {{\n{name} = $;\n}}\n"
                             f"{{\n$}}\nif ({guard}) {{\n$$}}\n", *opening, use, self._assignment(1))

    def _loop_body(self, counter: str) -> Node:
        self._bind(counter, INT, is_writable=False)
        return self._block(0.1)

    def _for(self) -> Node:
        if self.repeats > MOST_TRIPS ** 2:
            return self._if()
        counter, form = self._name("i"), self.rng.choice(COUNTED_LOOPS)
        control = "" if self.chance(0.8) else self.rng.choice(("[[unroll]] ", "[[dont_unroll]] "))
        with self._scope("break", "continue", trips=MOST_TRIPS):
            operands = [self.value(INT) for _ in range(form.count("$"))]
            body = self._loop_body(counter)
        return Statement(f"{control}for ({form.replace('I', counter)}) {{\n$}}\n", *operands, body)

    def _while(self) -> Node:
        if self.repeats > MOST_TRIPS ** 2:
            return self._if()
        counter, trips = self._name("i"), self.rng.randint(1, MOST_TRIPS - 1)
        with self._scope("break", "continue", trips=MOST_TRIPS):
            also = Statement(" && $", self.value(BOOL)) if self.chance(0.5) else Node("")
            body = self._loop_body(counter)
        start = f"int {self._bind(counter, INT, is_writable=False)} = 0;\n"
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
        with self._scope("break"):
            for label in labels:
                if label != labels[-1] and self.chance(0.2):
                    cases.append(Statement(f"{label}\n"))
                else:
                    ending = Statement("break;\n" * self.chance(0.6))
                    cases.append(Statement(f"{label} {{\n$$}}\n", self._block(0.2), ending))
        return Statement("switch ($ & 3) {\n$}\n", selector, sequence(cases))
