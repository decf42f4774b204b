"""Makes a module of instances of each identity in opt/rules/.

A random program seldom has the shape that one identity looks for, so these are made from the patterns themselves. Only
the pattern is read. What it should give is for the oracle to say.
"""

from __future__ import annotations

import ast
import contextlib
import functools
import itertools
import random
import re
from collections.abc import Iterator
from typing import NamedTuple

from fuzz import toolchain
from support import tools

TARGET_ENV = "spv1.4"
INSTANCES = 8
INSTANCES_WITH_CONDITION = 96  # few constants meet some of the conditions
MOST_ATTEMPTS = 5000
VECTOR_SIZE = 4
VALUES, CONSTANTS, TRUTHS = "XYZ", "JKL", {"YES": 1, "NO": 0}
INTEGERS = ("s16", "u16", "s32", "u32", "s64", "u64")
DECLARATIONS = {"bool": "OpTypeBool", "f32": "OpTypeFloat 32",
                **{kind: f"OpTypeInt {kind[1:]} {int(kind[0] == 's')}" for kind in INTEGERS}}
# Small enough to be shifts and to equal an input, and masks that meet the conditions on masks.
INTEGER_CHOICES = (0, 1, 2, 3, 4, 5, 6, 7, 12, 15, 28, 30, 60, 0xF0, -1, -2, -3, -4, -16)
FLOAT_CHOICES = (0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, -0.5, -2, -3)
FLOAT_OPERATIONS = re.compile("F|N[MC]|Convert|Vector|Dot|Ceil|Trunc|Cos|Pow|Exp|.*Sqrt|Length|Distance|Normalize")


class Kind(NamedTuple):
    scalar: str
    size: int

    def __str__(self) -> str:
        return self.scalar if self.size == 1 else f"{self.scalar}x{self.size}"


class Mismatch(Exception):
    """The pattern cannot have this type."""


class Identity(NamedTuple):
    pattern: ast.expr
    has_condition: bool = False

    def __str__(self) -> str:
        return ast.unparse(self.pattern)


def read_tables() -> list[Identity]:
    """The preprocessor expands each table's own macros, and what is left of a rule is also a call in Python."""
    found = []
    for path in sorted((tools.ROOT / "opt/rules").glob("*.c")):
        source = path.read_text()
        if "terms.h" in source:
            text = tools.run(tools.tool("cc"), "-E", "-P", "-", stdin=re.sub("#include.*", "", source).encode()).stdout
            table = re.sub(r"(?<=\d)F", "", text.decode().partition("{")[2].rpartition("{0}")[0])
            rules = ast.parse(f"[{table}]", mode="eval").body
            found += [Identity(rule.args[0], ast.unparse(rule.func) == "RULE_WHEN")
                      for rule in ast.iter_child_nodes(rules) if isinstance(rule, ast.Call)]
    return found


@functools.cache
def glsl_instructions() -> set[str]:
    return set(re.findall(r"GLSL_KEY\((\w+)\)", (tools.ROOT / "opt/rules/terms.h").read_text()))


def operand_kinds(op: str, result: Kind, count: int, integer: str) -> list[Kind]:
    if op == "Select":
        return [Kind("bool", result.size), result, result]
    scalar = "bool" if op.startswith("Logical") else "f32" if FLOAT_OPERATIONS.match(op) else integer
    reduces = op in ("Dot", "Length", "Distance")
    if (result.scalar != ("bool" if re.search("Equal|Than", op) else scalar) or (reduces and result.size > 1)
            or (op == "VectorTimesScalar" and result.size == 1) or (op in ("UDiv", "UMod") and integer[0] == "s")):
        raise Mismatch
    if op == "VectorTimesScalar":
        return [result, Kind(scalar, 1)]
    return [Kind(integer if op.startswith("Convert") else scalar, VECTOR_SIZE if reduces else result.size)] * count


class Instance:
    """An exported function that returns the pattern, with a parameter for each value and a number for each constant."""

    def __init__(self, name: str, pattern: ast.expr, result: Kind, integer: str, rng: random.Random) -> None:
        self.name, self.globals = name, list[str]()
        self._integer, self._rng = integer, rng
        self._ids = (f"%{name}_{number}" for number in itertools.count())
        self._made: dict[str, tuple[str, Kind]] = {}
        self._parameters: dict[str, Kind] = {}
        self._body: list[str] = []
        value = self._value(pattern, result)
        self.signature = " ".join(f"%{kind}" for kind in (result, *self._parameters.values()))
        self.code = [f"%{name} = OpFunction %{result} None {type_id(self.signature)}",
                     *(f"{each} = OpFunctionParameter %{kind}" for each, kind in self._parameters.items()),
                     f"{next(self._ids)} = OpLabel", *self._body, f"OpReturnValue {value}", "OpFunctionEnd"]

    def _value(self, term: ast.expr, kind: Kind) -> str:
        """Equal terms are one id, as they are after value numbering."""
        text = ast.unparse(term)
        if text not in self._made:
            self._made[text] = self._make(term, kind), kind
        if self._made[text][1] != kind:
            raise Mismatch
        return self._made[text][0]

    def _make(self, term: ast.expr, kind: Kind) -> str:
        if isinstance(term, ast.Name):
            return self._leaf(term.id, kind)
        assert isinstance(term, ast.Call)
        op = ast.unparse(term.func)
        if op == "N":
            return self._constant(kind, [ast.literal_eval(term.args[0])] * kind.size)
        operands = list(map(self._value, term.args, operand_kinds(op, kind, len(term.args), self._integer)))
        head = f"OpExtInst %{kind} %glsl {op}" if op in glsl_instructions() else f"Op{op} %{kind}"
        self._body.append(f"{(result := next(self._ids))} = {head} {' '.join(operands)}")
        return result

    def _leaf(self, name: str, kind: Kind) -> str:
        if name in TRUTHS:
            if kind.scalar != "bool":
                raise Mismatch
            return self._constant(kind, [TRUTHS[name]] * kind.size)
        if name in VALUES:
            self._parameters[result := next(self._ids)] = kind
            return result
        assert name in CONSTANTS, f"a pattern has the unknown term {name}"
        choices = {"bool": (0, 1), "f32": FLOAT_CHOICES}.get(kind.scalar, INTEGER_CHOICES)
        # A condition must hold in every component, which it seldom does unless they are equal.
        numbers = self._rng.choices(choices, k=kind.size)
        return self._constant(kind, numbers if self._rng.random() < 0.3 else numbers[:1] * kind.size)

    def _constant(self, kind: Kind, numbers: list[float]) -> str:
        if kind.size > 1:
            parts = " ".join(self._constant(Kind(kind.scalar, 1), [number]) for number in numbers)
            definition = f"OpConstantComposite %{kind} {parts}"
        elif kind.scalar == "bool":
            definition = f"OpConstant{bool(numbers[0])} %bool"
        else:
            is_unsigned = kind.scalar[0] == "u"
            definition = f"OpConstant %{kind} {numbers[0] % 2**int(kind.scalar[1:]) if is_unsigned else numbers[0]}"
        self.globals.append(f"{(result := next(self._ids))} = {definition}")
        return result


def type_id(signature: str) -> str:
    return "%fn" + signature.replace("%", "_").replace(" ", "")


def instances(pattern: ast.expr, rng: random.Random) -> Iterator[Instance]:
    """Draws types until one fits the pattern."""
    for attempt in range(MOST_ATTEMPTS):
        integer = rng.choice(INTEGERS)
        result = Kind(rng.choice((integer, "f32", "bool")), rng.choice((1, VECTOR_SIZE)))
        with contextlib.suppress(Mismatch):
            yield Instance(f"instance{attempt}", pattern, result, integer, rng)
    raise AssertionError(f"no type fits {ast.unparse(pattern)}; operand_kinds() may not know one of its operations")


def module_of(identity: Identity, seed: int) -> bytes:
    count = INSTANCES_WITH_CONDITION if identity.has_condition else INSTANCES
    chosen = list(itertools.islice(instances(identity.pattern, random.Random(f"{seed} {identity}")), count))
    lines = [*(f"OpCapability {name}" for name in ("Shader", "Linkage", "Int16", "Int64")),
             '%glsl = OpExtInstImport "GLSL.std.450"', "OpMemoryModel Logical GLSL450",
             *(f'OpDecorate %{each.name} LinkageAttributes "{each.name}" Export' for each in chosen)]
    for scalar, declaration in DECLARATIONS.items():
        lines += f"%{scalar} = {declaration}", f"%{Kind(scalar, VECTOR_SIZE)} = OpTypeVector %{scalar} {VECTOR_SIZE}"
    lines += (f"{type_id(each)} = OpTypeFunction {each}" for each in dict.fromkeys(each.signature for each in chosen))
    lines += (line for each in chosen for line in each.globals)
    lines += (line for each in chosen for line in each.code)
    return toolchain.assemble("\n".join(lines), TARGET_ENV)
