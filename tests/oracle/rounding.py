"""Turns the exact result of an operation into a value of its type."""
import math
import random

from .values import POISON, float_from_bits, float_to_bits, mantissa_bits, round_to_width

JITTER_ULPS = 4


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

    def __init__(self, module, entry, jitter):
        self._module = module
        self._modes = module.execution_modes(entry)
        self._jitter = None if jitter is None or module.is_kernel else random.Random(jitter)

    def finish(self, number, scalar_type, inst):
        if number is POISON or scalar_type.kind == "Bool":
            return number
        width = scalar_type.width
        if scalar_type.kind == "Int":
            return number % (1 << width)
        rounded = round_to_width(_to_double(number, width), width)
        if rounded != number or width == 64:
            rounded = self._finish_inexact(rounded, number, width, self._module.decorations(inst.result))
        if math.isfinite(rounded) or self._module.is_kernel or ("SignedZeroInfNanPreserve", width) in self._modes:
            return rounded
        return POISON  # Vulkan lets a compiler assume that no result is infinite or NaN

    def _finish_inexact(self, nearest, exact, width, decorations):
        mode = decorations.get("FPRoundingMode", "RTZ" if ("RoundingModeRTZ", width) in self._modes else None)
        if mode and exact == exact:
            return _redirect(nearest, exact, width, mode)
        is_short_double = width == 64 and nearest == round_to_width(nearest, 32)
        if self._jitter is None or "NoContraction" in decorations or is_short_double:
            return nearest
        error = self._jitter.uniform(-JITTER_ULPS, JITTER_ULPS) / (1 << mantissa_bits(width))
        return round_to_width(nearest * (1 + error), width)
