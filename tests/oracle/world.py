"""Everything outside the invocation, as a function of a seed. Two modules given one World see the same inputs."""
import collections
import copy
import math
import zlib

from .values import POISON, Handle, float_from_bits, round_to_width, scalars

_Ranges = collections.namedtuple("_Ranges", "integers floats")
# Small integers keep indexes in range and loops short. The last rows are there for signs and overflow.
_RANGES = (
    _Ranges(range(1, 3), (0.05, 1)),
    _Ranges(range(0, 8), (0.05, 1)),
    _Ranges(range(0, 24), (-1, 3)),
    _Ranges(range(-9, 10), (-2, 2)),
    _Ranges((0, 1, 2, 3, 5, 100, -1, -2, -7, 0x7FFFFFFF, -0x80000000, 0x9E3779B97F4A7C15), (-8, 8)),
)
_NONZERO_BUILT_INS = {"NumWorkgroups", "WorkgroupSize", "SubgroupSize", "NumSubgroups", "LaunchSizeKHR", "GlobalSize"}
_UNIFORM_BUILT_INS = {*_NONZERO_BUILT_INS, "WorkgroupId", "SubgroupId", "DrawIndex", "BaseVertex", "BaseInstance"}


class World:
    """
    `spec_constants` maps a SpecId to its value, as text. The others take their defaults under even seeds and other
    values under odd ones, unless `vary_spec_constants` is false.
    `unsplittable` holds the (set, binding) of descriptor arrays that have no room for one binding per element.
    """

    def __init__(self, seed, spec_constants, vary_spec_constants, unsplittable):
        self.seed = seed
        self.unsplittable = unsplittable
        self._spec_constants = spec_constants
        self._varies = vary_spec_constants and seed % 2 == 1
        self._ranges = _RANGES[seed % len(_RANGES)]
        self.has_neighbour = seed % 3 != 0
        self.lane = ()  # part of the key of each input that differs between invocations

    def of_neighbour(self):
        world = copy.copy(self)
        world.has_neighbour, world.lane = False, ("neighbour",)
        return world

    def fraction(self, *key):
        """A number in [0, 1) that depends on the key and the seed."""
        bits = zlib.crc32(repr(key).encode(), self.seed) * 0x9E3779B1 & 0xFFFFFFFF
        return ((bits ^ bits >> 15) * 0x85EBCA6B & 0xFFFFFFFF) / (1 << 32)

    def scalar(self, scalar_type, *key):
        if scalar_type.kind in ("Int", "Float", "Bool"):
            return self._from_fraction(scalar_type, self.fraction(*key))
        return Handle(key)

    def value(self, value_type, *key):
        return value_type.build(lambda scalar, path: self.scalar(scalar, *key, path))

    def built_in(self, value_type, name):
        """Indexes stay small, and under seed 0 this is the first invocation, which many shaders single out."""
        lane = () if name in _UNIFORM_BUILT_INS else self.lane

        def make(scalar, path):
            if scalar.kind != "Int":
                return self.scalar(scalar, name, path, *lane)
            index = int(3 * self.fraction(name, path)) if self.seed else 0
            return (name in _NONZERO_BUILT_INS) + (index + len(lane)) % 3
        return value_type.build(make)

    def spec_constant(self, scalar_type, spec_id, default):
        if spec_id in self._spec_constants:
            return _parse_scalar(scalar_type, self._spec_constants[spec_id])
        if not self._varies:
            return default
        step = 1 + int(3 * self.fraction("SpecId", spec_id))
        if scalar_type.kind == "Bool":
            return default != (self.seed % 4 == 1 or step == 1)
        if scalar_type.kind == "Float":
            return round_to_width(default + step / 4, scalar_type.width)
        return (default + step) % (1 << scalar_type.width)

    def respond(self, result_type, name, operands):
        """The result of an operation that the oracle does not model, such as a sample.

        It is smooth in the float operands, so that a rounding difference stays small.
        """
        phase = self.phase(operands)
        if phase is POISON:
            return result_type.poison

        def make(scalar, path):
            wave = math.sin(phase + 7 * self.fraction(name, path))
            return self._from_fraction(scalar, 0.5 + 0.499 * wave)
        return result_type.build(make)

    def phase(self, operands):
        """Folds values into one number, to which a zero adds nothing: a zero offset is the same as none."""
        phase = 0.0
        for position, scalar in enumerate(scalars(tuple(operands))):
            if isinstance(scalar, Handle):
                state = self.phase(scalar.state)
                scalar = POISON if state is POISON else 7 * self.fraction(scalar.name) + state
            elif isinstance(scalar, str):
                scalar = 7 * self.fraction(scalar)
            elif isinstance(scalar, int):
                scalar %= 8191
            if not isinstance(scalar, (int, float)) or not abs(scalar) < 1e30:
                return POISON
            phase += scalar * (0.5 + position * 0.618 % 1)
        return phase

    def _from_fraction(self, scalar_type, fraction):
        if scalar_type.kind == "Bool":
            return fraction < 0.5
        if scalar_type.kind == "Float":
            low, high = self._ranges.floats
            return round_to_width(low + (high - low) * fraction, scalar_type.width)
        if scalar_type.kind == "Int":
            choices = self._ranges.integers
            return choices[int(fraction * len(choices))] % (1 << scalar_type.width)
        return POISON


def _parse_scalar(scalar_type, text):
    if scalar_type.kind == "Bool":
        return text not in ("false", "0")
    if scalar_type.kind == "Int":
        return int(text, 0) % (1 << scalar_type.width)
    if text.startswith("0x"):
        return float_from_bits(int(text, 16), scalar_type.width)
    return round_to_width(float(text), scalar_type.width)
