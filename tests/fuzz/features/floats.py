"""Inexact floats, and the execution modes that govern them.

Results go only to a buffer, so rounding decides no branch. Where an optimizer may regroup them, all terms are positive,
so nothing cancels and every grouping is within the oracle's tolerance.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from fuzz.features.feature import Feature
from fuzz.syntax import BOOL, FLOAT, Expression, Node, Statement, Type, vector

DOUBLE, HALF = Type("double"), Type("float16_t")
SLOTS = 4
CONSTANTS = ("0.1", "0.3", "0.5", "1.0", "1.7", "2.0", "3.0", "7.0", "100.0")

# `$` is an operand, `@` an input that is used twice, and `K` a constant.
POSITIVE_FORMS = (
    "($ + $)", "($ * $)", "($ / $)", "($ + K + K)", "($ * K * K)", "($ / K)", "($ * K / K)", "(K / ($ * K))",
    "(@ * $ + @ * $)", "(@ * $ + @ * $)", "(@ * K + @)", "(($ + K) * K + K)", "(($ * K + K) * K)", "($ - (-K))",
    "(($ + K) + ($ + K))", "($ * (T(1.0) / $))", "sqrt($)", "max($, $)", "fma($, K, $)")
CANCELLING_FORMS = ("($ - $)", "(@ - @)", "($ * T(0.0))", "($ + T(0.0))", "(T(0.0) - $)", "(-($ - $))", "(T(0.0) / $)",
                    "($ + T(100.0) - T(100.0))", "(@ * $ - @ * $)", "($ / T(0.0))", "(K - ($ - K))")
# `N` is 2 or 3, so that without the small constant `E` these would often be zero.
GUARDED_FORMS = ("(N - T(2.0)) + E", "(N - T(2.0)) * K + E", "(N + T(-2.0)) * K + E", "(N - T(2.0)) * K - E",
                 "(T(3.0) - N) + E", "E - (T(2.0) - N)", "((N + T(-2.0)) + E) * K", "(N + T(-2.0)) + (N + T(-2.0)) + E",
                 "(N * T(0.5) + T(-1.0)) * K + E", "((N + T(-2.0)) + T($ & 1)) + E")
# `L` is about 1e25 and `S` about 1e-25. Each step is in range, but two of the constants or operands together are not.
EXTREME_FORMS = ("S * T(1e25) * T(1e25)", "S / T(1e-25) / T(1e-25)", "T(1.0) / (L * T(1e-25) * T(1e-25))",
                 "S * T(1e25) / T(1e-25)", "T(1e25) / (L * T(1e-25))", "T(1e25) / L * T(1e25)")
# Each with the capability and execution mode of SPV_KHR_float_controls.
MODES = {"DenormPreserve": (4464, 4459), "DenormFlushToZero": (4465, 4460), "SignedZeroInfNanPreserve": (4466, 4461),
         "RoundingModeRTE": (4467, 4462), "RoundingModeRTZ": (4468, 4463)}


class InexactFloats(Feature):
    extensions = ("GL_EXT_spirv_intrinsics",)
    oldest_vulkan = 1
    transformations = ("set-fast-math-default", "set-fast-math-mode")

    def declarations(self) -> Iterator[Node]:
        self._types = [self.rng.choice((FLOAT, FLOAT, vector(FLOAT, 2)))] + [DOUBLE] * self.code.chance(0.5)
        # Regrouped, a half would be far outside the tolerance.
        self._precise_types = self._types + [HALF] * self.code.chance(0.2)
        if HALF in self._precise_types:
            self.extensions += ("GL_EXT_shader_explicit_arithmetic_types_float16", "GL_EXT_shader_16bit_storage")
        members = "".join(f"{each} {each}s[{SLOTS}]; " for each in self._precise_types)
        yield Statement(f"layout(std430, binding = 6) readonly buffer Operands {{ {members}}} operands;\n")
        yield Statement(f"layout(std430, binding = 7) buffer Answers {{ {members}}} answers;\n")
        if self.code.chance(0.4):
            name = self.rng.choice((*MODES, "SignedZeroInfNanPreserve"))
            (capability, mode), width = MODES[name], self.rng.choice(self._types).width
            yield Statement(f'spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], '
                            f"capabilities = [{capability}], {mode}, {width}); // {name}\n")

    def statements(self) -> list[Callable[[], Node]]:
        return [self._several]

    def _several(self) -> Node:
        makers = (self._positive, self._positive, self._positive, self._precise, self._guarded, self._extreme)
        return Statement("$$", *(make() for make in self.rng.sample(makers, 2)))

    def _answer(self, found: Type) -> str:
        return f"answers.{found}s[{self.rng.randrange(SLOTS)}]"

    def _input(self, found: Type, is_positive: bool = True) -> str:
        place = f"operands.{found}s[{self.rng.randrange(SLOTS)}]"
        return f"abs({place})" if is_positive else place

    def _typed(self, form: str, found: Type) -> str:
        form = re.sub(r"\bK\b", lambda _: f"T({self.rng.choice(CONSTANTS)})", form)
        return form.replace("T(", f"{found}(")

    def _value(self, found: Type, depth: int, may_cancel: bool) -> Node:
        if depth == 0:
            return Expression(found, self._input(found, not may_cancel))
        if self.code.chance(0.08):
            return Expression(found, "($ ? $ : $)", self.code.value(BOOL, 1),
                              *(self._value(found, depth - 1, may_cancel) for _ in range(2)))
        form = self.rng.choice(CANCELLING_FORMS if may_cancel and self.code.chance(0.5) else POSITIVE_FORMS)
        form = self._typed(form, found).replace("@", self._input(found, not may_cancel))
        return Expression(found, form, *(self._value(found, self.rng.randrange(depth), may_cancel)
                                         for _ in range(form.count("$"))))

    def _positive(self) -> Node:
        found = self.rng.choice(self._types)
        return Statement(f"{self._answer(found)} = $;\n", self._value(found, 2, may_cancel=False))

    def _precise(self) -> Node:
        found, name = self.rng.choice(self._precise_types), self.code.name("exact")
        return Statement(f"precise {found} {name} = $;\n{self._answer(found)} = {name};\n",
                         self._value(found, 2, may_cancel=True))

    def _guarded(self) -> Node:
        found = self.rng.choice(self._types)
        guard = "T(1e-20)" if found == DOUBLE or self.code.chance(0.2) else "T(1e-9)"
        guarded = self.rng.choice(GUARDED_FORMS).replace("N", "T(($ & 1) + 2)").replace("E", guard)
        use = self.rng.choice(("T(1.0) / ({})", "inversesqrt(abs({}))", *["log(abs({}))"] * (found != DOUBLE)))
        return self.statement(f"{self._answer(found)} = {self._typed(use.format(guarded), found)};")

    def _extreme(self) -> Node:
        found = self._types[0]
        form = self.rng.choice(EXTREME_FORMS).replace("S", "max(@ * T(1e-25), T(1e-26))")
        form = form.replace("L", "max(@ * T(1e25), T(1e24))").replace("@", self._input(found))
        return Statement(f"{self._answer(found)} = {self._typed(form, found)};\n")
