"""Random GLSL expressions that are defined for all inputs.

Integers wrap, and divisors, shifts and indexes are masked into range. Every float is a whole number of at most
FLOAT_LIMIT, so sums and products are exact in any order, fused or not.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass

from fuzz.syntax import BOOL, FLOAT, INT, UINT, Expression, Node, Type, holes, vector

FLOAT_LIMIT = 16
SMALL_NUMBERS = (0, 0, 1, 1, 2, 3, 4, 5, 7, 8, 16)
EDGE_NUMBERS = (-1, -1, -2, -8, 31, 32, 255, 0xFFFF, 0x7FFFFFFF, -0x80000000, 0x12345679)
COMPARISONS = {"<": "lessThan", "<=": "lessThanEqual", ">": "greaterThan", ">=": "greaterThanEqual", "==": "equal",
               "!=": "notEqual"}
# Roughly the expressions that one run of a function may evaluate before it makes no more calls.
COST_LIMIT = 400

# `T` is the result's type, `$` an operand of that type, `@` one that is used twice, and `W` the width less one.
INTEGER_FORMS = (
    "($ + $)", "($ + $)", "($ - $)", "($ * $)", "($ & $)", "($ | $)", "($ ^ $)", "(-$)", "(~$)", "min($, $)",
    "max($, $)", "($ << ($ & T(W)))", "($ >> ($ & T(W)))", "($ / (($ & T(7)) + T(1)))",
    "(($ & T(1023)) % (($ & T(7)) + T(1)))", "clamp($, T(1), T(9))", "(@ - @)", "(@ ^ @)", "((@ + $) - @)",
    "((@ & $) | @)", "(@ * $ + @)")
SIGNED_FORMS = ("abs($)", "sign($)", "($ / (T(-2) - ($ & T(3))))")
WORD_FORMS = ("T(bitCount($))", "T(findMSB($))", "T(findLSB($))", "bitfieldReverse($)", "bitfieldExtract($, 3, 7)",
              "bitfieldInsert($, $, 4, 9)")
FLOAT_FORMS = ("(-$)", "abs($)", "sign($)", "min($, $)", "max($, $)", "step($, $)", "floor($ * 0.5)", "trunc($ / 4.0)")
GROWING_FLOAT_FORMS = ("$ + $", "$ - $", "$ * $", "fma($, $, $)", "$ * 2.0", "@ - @", "T(dot($, $))")
BOOL_FORMS = ("($ && $)", "($ || $)", "($ && $)", "($ || $)", "($ ^^ $)", "(!$)")


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    is_writable: bool = True


@dataclass(frozen=True)
class Signature:
    name: str
    result: Type
    parameters: tuple[tuple[str, Type], ...]  # each with its qualifier
    cost: int


class Expressions:
    def __init__(self, rng: random.Random, types: list[Type]) -> None:
        self.rng, self.types = rng, types
        self.scopes: list[dict[str, Variable]] = [{}]
        self.functions: list[Signature] = []
        self.extra_integers: list[Callable[[int], Node]] = []  # from the program's features; each takes a depth
        self.cost = 0  # of the function so far
        self.repeats = 1  # how often the enclosing loops may run what is being made
        self.constant_share = rng.choice((0.15, 0.3, 0.6))

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def variables(self) -> list[Variable]:
        return list({name: each for scope in self.scopes for name, each in scope.items()}.values())

    def any_type(self) -> Type:
        return self.rng.choice(self.types)

    def value(self, wanted: Type, depth: int = 2) -> Node:
        self.cost += self.repeats
        if depth > 0 and wanted == INT and self.extra_integers and self.chance(0.12):
            return self.rng.choice(self.extra_integers)(depth - 1)
        if depth > 0 and self.chance(0.8):
            general: list[Callable[[Type, int], Node | None]] = [self.call, self.call, self._choice, self._side_effect]
            make = self.rng.choice(general) if self.chance(0.3) else self._operation
            if made := make(wanted, depth - 1):
                return made
        place = None if self.chance(self.constant_share) else self.place(wanted, depth)
        return Expression(wanted, "$", place or Node(self.constant(wanted)))

    def constant(self, wanted: Type) -> str:
        if wanted.parts:
            if wanted.kind == "vector" and self.chance(0.4):
                return f"{wanted}({self.constant(wanted.scalar)})"
            return f"{wanted}({', '.join(map(self.constant, wanted.parts))})"
        if wanted == BOOL:
            return self.rng.choice(("true", "false"))
        if wanted == FLOAT:
            return f"({self.rng.choice((*SMALL_NUMBERS, -1, -3))}.0)"
        number = self.rng.choice(EDGE_NUMBERS if self.chance(0.25) else SMALL_NUMBERS)
        if wanted == INT and number >= 0:
            return str(number)
        if wanted.width == 64:
            return f"{wanted}({(number << self.rng.choice((0, 0, 32))) % 2**64:#x}ul)"
        return f"{number % 2**32}u" if wanted == UINT else f"{wanted}({number % 2**wanted.width:#x}u)"

    def place(self, wanted: Type, depth: int, to_write: bool = False) -> Node | None:
        """A variable or a part of one. The most recent variables are the likeliest."""
        fitting = [each for each in self.variables() if each.type.contains(wanted) and each.is_writable >= to_write]
        if not fitting:
            return None
        variable = fitting[max(self.rng.randrange(len(fitting)) for _ in range(2))]
        return self._select(Node(variable.name), variable.type, wanted, depth)

    def writable_type(self) -> Type:
        """The type of a variable that may be assigned, or of a part of one."""
        found = self.rng.choice([each for each in self.variables() if each.is_writable]).type
        while found.parts and self.chance(0.65):
            swizzles = found.kind == "vector" and self.chance(0.5)
            found = vector(found.scalar, self.rng.randint(2, found.size)) if swizzles else self.rng.choice(found.parts)
        return found

    def call(self, wanted: Type | None, depth: int) -> Node | None:
        """A call whose result has or contains the type. For None, any call."""
        fitting = [each for each in self.functions if (wanted is None or each.result.contains(wanted))
                   and self.cost + each.cost * self.repeats < COST_LIMIT]
        if not fitting:
            return None
        callee = self.rng.choice(fitting)
        arguments = []
        for qualifier, each in callee.parameters:
            argument = self.place(each, depth, to_write=True) if "out" in qualifier else self.value(each, depth)
            if argument is None:
                return None
            arguments.append(argument)
        self.cost += callee.cost * self.repeats
        call = Node(f"{callee.name}({holes(len(arguments))})", *arguments)
        return Expression(wanted, "$", self._select(call, callee.result, wanted, 0)) if wanted else call

    def _select(self, base: Node, found: Type, wanted: Type, depth: int) -> Node:
        while found != wanted or (found.kind == "vector" and self.chance(0.3)):
            if found.kind == "vector" and (wanted.parts or self.chance(0.7)):
                return Node("$." + "".join(self.rng.sample("xyzw"[:found.size], wanted.size)), base)
            index = self.rng.choice([index for index, part in enumerate(found.parts) if part.contains(wanted)])
            if found.kind == "struct":
                base = Node(f"$.m{index}", base)
            elif depth > 0 and self.chance(0.35):
                base = Node(f"$[uint($) % {len(found.parts)}u]", base, self.value(INT, depth - 1))
            else:
                base = Node(f"$[{index}]", base)
            found = found.parts[index]
        return base

    def _choice(self, wanted: Type, depth: int) -> Node:
        if wanted.kind == "vector" and self.chance(0.5):
            return self._apply(wanted, "mix($, $, $)", depth, wanted, wanted, vector(BOOL, wanted.size))
        return self._apply(wanted, "($ ? $ : $)", depth, BOOL, wanted, wanted)

    def _side_effect(self, wanted: Type, depth: int) -> Node | None:
        target = self.place(wanted, depth, to_write=True)
        if target is None:
            return None
        if wanted in (INT, UINT) and self.chance(0.6):
            return Expression(wanted, self.rng.choice(("($++)", "(--$)")), target)
        return Expression(wanted, "($ = $)", target, self.value(wanted, depth))

    def _apply(self, result: Type, text: str, depth: int, *operands: Type) -> Node:
        return Expression(result, text, *(self.value(each, depth) for each in operands))

    def _fill(self, wanted: Type, form: str, depth: int) -> Node:
        form = form.replace("T(", f"{wanted}(").replace("(W)", f"({wanted.width - 1})")
        form = form.replace("@", str(self.place(wanted, 0) or self.constant(wanted)))
        return self._apply(wanted, form, depth, *[wanted] * form.count("$"))

    def _operation(self, wanted: Type, depth: int) -> Node:
        if wanted.kind == "matrix" and self.chance(0.4):
            return self._fill(wanted, self.rng.choice(("transpose($)", "(-$)")), depth)
        if wanted.kind == "vector" and self.chance(0.15):
            source = vector(wanted.scalar, self.rng.randint(2, 4))
            return self._apply(wanted, "$." + "".join(self.rng.choices("xyzw"[:source.size], k=wanted.size)), depth,
                               source)
        if wanted.parts and (wanted.kind != "vector" or self.chance(0.3)):
            parts = wanted.parts
            if wanted.kind == "vector" and wanted.size > 2 and self.chance(0.5):
                parts = (vector(wanted.scalar, 2), *parts[2:])
            return self._apply(wanted, f"{wanted}({holes(len(parts))})", depth, *parts)
        if wanted.scalar == BOOL:
            return self._condition(wanted, depth)
        if wanted.scalar == FLOAT:
            return self._float_operation(wanted, depth)
        return self._integer_operation(wanted, depth)

    def _condition(self, wanted: Type, depth: int) -> Node:
        operator = self.rng.choice(list(COMPARISONS))
        if wanted.parts:
            compared = vector(self.rng.choice((INT, UINT)), wanted.size)
            return self._apply(wanted, f"{COMPARISONS[operator]}($, $)", depth, compared, compared)
        if self.chance(0.3):
            return self._fill(BOOL, self.rng.choice(BOOL_FORMS), max(depth, self.chance(0.6)))
        if self.chance(0.06):
            return self._guarded_shift()
        if self.chance(0.1):
            return self._apply(BOOL, self.rng.choice(("any($)", "all($)", "any(not($))")), depth, vector(BOOL, 3))
        compared = self.any_type()
        if compared.parts or compared == BOOL:
            compared, operator = (compared, "==") if self.chance(0.3) else (INT, operator)
        return self._apply(BOOL, f"($ {operator} $)", depth, compared, compared)

    def _guarded_shift(self) -> Node:
        """Only the left operand keeps the shift in range."""
        amount, bits = (self.place(INT, 0) or "1" for _ in range(2))
        return Expression(BOOL, self.rng.choice((f"(uint({amount}) < 32u && ({bits} >> {amount}) != 0)",
                                                 f"(uint({amount}) > 31u || ({bits} << {amount}) > 4)")))

    def _float_operation(self, wanted: Type, depth: int) -> Node:
        bounded = f"clamp(%s, -{FLOAT_LIMIT}.0, {FLOAT_LIMIT}.0)"
        matrices = [each for each in self.types if each.kind == "matrix" and each.parts[0] == wanted]
        if matrices and self.chance(0.5):
            operands = self.rng.choice(((matrices[0], wanted), (wanted, matrices[0]), (*matrices[:1] * 2, wanted)))
            return self._apply(wanted, bounded % " * ".join("$" * len(operands)), depth, *operands)
        if self.chance(0.3):
            return self._apply(wanted, f"{wanted}(($ & 15) - 4)", depth, vector(INT, wanted.size))
        if self.chance(0.5):
            return self._fill(wanted, bounded % self.rng.choice(GROWING_FLOAT_FORMS), depth)
        return self._fill(wanted, self.rng.choice(FLOAT_FORMS), depth)

    def _integer_operation(self, wanted: Type, depth: int) -> Node:
        if self.chance(0.2):
            scalars = [each.scalar for each in self.types if each.width == 32 or not wanted.parts]
            source = vector(self.rng.choice(scalars), wanted.size)
            # A negative float has no unsigned value.
            return self._apply(wanted, f"{wanted}(abs($))" if source.scalar == FLOAT else f"{wanted}($)", depth, source)
        forms = INTEGER_FORMS * 2 + SIGNED_FORMS * wanted.is_signed + WORD_FORMS * (wanted.width == 32)
        return self._fill(wanted, self.rng.choice(forms), depth)
