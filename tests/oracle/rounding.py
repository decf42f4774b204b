"""Turns the exact result of an operation into a value of its type, by the float rules that the module declares."""
import math
import random

from .values import POISON, float_from_bits, float_to_bits, mantissa_bits, round_to_width

JITTER_ULPS = 4

# The bits of FPFastMathMode.
NOT_NAN, NOT_INF, NSZ, ALLOW_RECIP, FAST = 1, 2, 4, 8, 16
ALLOW_CONTRACT, ALLOW_REASSOC, ALLOW_TRANSFORM = 1 << 16, 1 << 17, 1 << 18
_SPECIAL_VALUES = NOT_NAN | NOT_INF | NSZ
_REWRITES = ALLOW_RECIP | ALLOW_CONTRACT | ALLOW_REASSOC | ALLOW_TRANSFORM

# The operations that have one right result, each with the family within which reassociation may regroup it.
_CORRECTLY_ROUNDED = {"FAdd": "sum", "FSub": "sum", "FMul": "product", "FDiv": "product",
                      "VectorTimesScalar": "product", "MatrixTimesScalar": "product",
                      **dict.fromkeys(("FNegate", "GLSL.FAbs", "GLSL.Floor", "ConvertSToF", "ConvertUToF"))}


def _to_double(number, width):
    """Keeps a sticky bit of a long integer, so that rounding it twice gives the same as rounding it once."""
    if type(number) is not int or width == 64 or abs(number) < 1 << 53:
        return float(number)
    excess = abs(number).bit_length() - 53
    kept = abs(number) >> excess | (abs(number) % (1 << excess) != 0)
    return math.copysign(math.ldexp(kept, excess), number)


def _redirect(nearest, exact, width, mode):
    """Steps to the neighbouring float if rounding to nearest went against the mode."""
    went_up, went_outward = nearest > exact, abs(nearest) > abs(exact)
    if nearest == exact or not {"RTZ": went_outward, "RTN": went_up, "RTP": not went_up}.get(mode):
        return nearest
    return float_from_bits(float_to_bits(nearest, width) + (-1 if went_outward else 1), width)


class Rounding:
    """The float rules of one entry point.

    With a `jitter` seed, inexact results move by a few units in the last place. That shows how much of a difference
    the reassociation that shaders allow could explain.
    """

    def __init__(self, module, entry, jitter=None):
        self._module = module
        self._modes = module.execution_modes(entry)
        self._defaults = module.fast_math_defaults(entry)
        self._jitter = None if jitter is None or module.is_kernel else random.Random(jitter)

    def finish(self, number, scalar_type, inst, operands=()):
        if number is POISON or scalar_type.kind == "Bool":
            return number
        width = scalar_type.width
        if scalar_type.kind == "Int":
            return number % (1 << width)
        rounded = round_to_width(_to_double(number, width), width)
        if rounded != number or width == 64:
            rounded = self._finish_inexact(rounded, number, width, inst)
        return rounded if math.isfinite(rounded) or self._keeps(rounded, width, inst) else POISON

    def _flags(self, width, inst):
        """The fast-math flags that hold for an instruction."""
        decorations = self._module.decorations(inst.result)
        if "FPFastMathMode" in decorations:
            flags = decorations["FPFastMathMode"]
        elif self._defaults:
            flags = self._defaults.get(width, 0)
        else:
            flags = _REWRITES if ("SignedZeroInfNanPreserve", width) in self._modes else FAST
        flags |= (_SPECIAL_VALUES | _REWRITES) * bool(flags & FAST)
        return flags & _SPECIAL_VALUES if "NoContraction" in decorations else flags

    def _keeps(self, special, width, inst):
        """Whether an infinite or NaN result has to be one still."""
        if self._module.is_kernel:
            return True
        flags = self._flags(width, inst)
        if flags & (NOT_NAN if math.isnan(special) else NOT_INF):
            return False
        return not flags & _REWRITES or ("SignedZeroInfNanPreserve", width) in self._modes

    def _finish_inexact(self, nearest, exact, width, inst):
        if exact != exact:
            return nearest
        if mode := self._module.decorations(inst.result).get("FPRoundingMode"):
            return _redirect(nearest, exact, width, mode)
        if ("RoundingModeRTZ", width) in self._modes:
            nearest = _redirect(nearest, exact, width, "RTZ")
        is_short_double = width == 64 and nearest == round_to_width(nearest, 32)
        if self._jitter is None or is_short_double or not self._flags(width, inst) & _REWRITES:
            return nearest
        error = self._jitter.uniform(-JITTER_ULPS, JITTER_ULPS) / (1 << mantissa_bits(width))
        return round_to_width(nearest * (1 + error), width)


class ExactRounding(Rounding):
    """Makes poison of each float that the rules leave open, so that whatever stays defined is fixed to the last bit."""

    def __init__(self, module, entry):
        super().__init__(module, entry)
        # Known by magnitude, which follows a result through memory, calls and negation.
        self._results = {"sum": set(), "product": set()}

    def finish(self, number, scalar_type, inst, operands=()):
        result = super().finish(number, scalar_type, inst)
        if result is POISON or scalar_type.kind != "Float":
            return result
        flags = self._flags(scalar_type.width, inst)
        if inst.name not in _CORRECTLY_ROUNDED or flags & _REWRITES & ~ALLOW_REASSOC:
            return POISON
        if flags & NSZ and 0 in (result, *operands):
            return POISON
        if family := _CORRECTLY_ROUNDED[inst.name]:
            if flags & ALLOW_REASSOC and not self._results[family].isdisjoint(map(abs, operands)):
                return POISON
            self._results[family].add(abs(result))
        return result
