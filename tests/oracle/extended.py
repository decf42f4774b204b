"""GLSL.std.450, and the part of OpenCL.std that means the same."""
import math

from .arithmetic import componentwise, dot, whole
from .values import POISON, float_from_bits, float_to_bits, round_to_width, scalars, to_signed, zip_scalars


def _integral(function):
    return lambda number: math.copysign(function(number), number) if math.isfinite(number) else number


def _round_either_way(number):
    return POISON if number % 1 == 0.5 else _integral(round)(number)


def _sign(number):
    return (number > 0) - (number < 0)


def _power(base, exponent):
    return POISON if base < 0 or (base == 0 and exponent <= 0) else math.pow(base, exponent)


def _undefined_on_nan(function):
    return lambda *numbers: POISON if any(map(math.isnan, numbers)) else function(*numbers)


def _ignoring_nan(function):
    return lambda a, b: b if a != a else a if b != b else function(a, b)


def _clamp(number, low, high):
    return POISON if low > high else min(max(number, low), high)


def _smooth_step(low, high, number):
    if low >= high:
        return POISON
    t = _clamp((number - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def _length(vector):
    return math.hypot(*scalars(vector))


def _cross(a, b):
    return tuple(a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3))


def _combine(a_factor, a, b_factor, b):
    return zip_scalars(lambda x, y: a_factor * x + b_factor * y, a, b)


def _face_forward(normal, incident, reference):
    return zip_scalars(lambda x: x if dot(scalars(reference), scalars(incident)) < 0 else -x, normal)


def _refract(incident, normal, eta):
    cosine = dot(scalars(normal), scalars(incident))
    k = 1 - eta * eta * (1 - cosine * cosine)
    return _combine(0, incident, 0, normal) if k < 0 else _combine(eta, incident, -eta * cosine - k ** 0.5, normal)


def _cofactor(matrix, column, row):
    minor = [each[:row] + each[row + 1:] for index, each in enumerate(matrix) if index != column]
    return (-1) ** (column + row) * _determinant(minor)


def _determinant(matrix):
    return sum(value * _cofactor(matrix, 0, row) for row, value in enumerate(matrix[0])) if matrix else 1


def _inverse(matrix):
    determinant, indexes = _determinant(matrix), range(len(matrix))
    return tuple(tuple(_cofactor(matrix, row, column) / determinant for row in indexes) for column in indexes)


def _split(function):
    """Modf and Frexp in the form that returns both parts."""
    def handler(machine, inst, value):
        def part(index):
            return zip_scalars(lambda x: POISON if x is POISON or not math.isfinite(x) else function(x)[index], value)
        return part(0), part(1)
    return handler


def _split_through_pointer(function):
    def handler(machine, inst, value, pointer):
        returned, stored = _split(function)(machine, inst, value)
        machine.store(pointer, stored)
        return returned
    return handler


def _frexp(number):
    fraction, exponent = math.frexp(number)
    return fraction, exponent % (1 << 32)


def _pack(width, to_bits):
    return whole(lambda vector: sum(to_bits(x) % (1 << width) << width * index for index, x in enumerate(vector)))


def _unpack(width, count, from_bits):
    return whole(lambda bits: tuple(from_bits((bits >> width * index) % (1 << width)) for index in range(count)))


def _normalized_packings():
    for width, count in ((8, 4), (16, 2)):
        shape, top = f"norm{count}x{width}", (1 << width) - 1
        yield "PackU" + shape, _pack(width, lambda x, top=top: round(_clamp(x, 0, 1) * top))
        yield "PackS" + shape, _pack(width, lambda x, top=top: round(_clamp(x, -1, 1) * (top // 2)))
        yield "UnpackU" + shape, _unpack(width, count, lambda bits, top=top: bits / top)
        yield "UnpackS" + shape, _unpack(
            width, count, lambda bits, top=top, width=width: max(to_signed(bits, width) / (top // 2), -1))


_SAME_IN_BOTH_SETS = {
    "Trunc": _integral(math.trunc), "Floor": _integral(math.floor), "Ceil": _integral(math.ceil), "FAbs": abs,
    "Radians": math.radians, "Degrees": math.degrees, "Sqrt": math.sqrt,
    "Sin": math.sin, "Cos": math.cos, "Tan": math.tan, "Asin": math.asin, "Acos": math.acos, "Atan": math.atan,
    "Sinh": math.sinh, "Cosh": math.cosh, "Tanh": math.tanh,
    "Asinh": math.asinh, "Acosh": math.acosh, "Atanh": math.atanh,
    "Exp": math.exp, "Exp2": math.exp2, "Log": math.log, "Log2": math.log2, "Pow": _power,
    "Atan2": lambda y, x: math.atan2(y, x) if x or y else POISON,
    "Step": lambda edge, number: 0.0 if number < edge else 1.0,
    "SmoothStep": _smooth_step,
    "Fma": lambda a, b, c: a * b + c,
}

_GLSL = {
    **{name: componentwise(function) for name, function in _SAME_IN_BOTH_SETS.items()},
    **dict(_normalized_packings()),
    "Round": componentwise(_round_either_way),
    "RoundEven": componentwise(_integral(round)),
    "Fract": componentwise(lambda number: number - math.floor(number)),
    "InverseSqrt": componentwise(lambda number: 1 / math.sqrt(number)),
    "FSign": componentwise(_undefined_on_nan(_sign)),
    "FMin": componentwise(_undefined_on_nan(min)),
    "FMax": componentwise(_undefined_on_nan(max)),
    "FClamp": componentwise(_undefined_on_nan(_clamp)),
    "NMin": componentwise(_ignoring_nan(min)),
    "NMax": componentwise(_ignoring_nan(max)),
    "NClamp": componentwise(lambda number, low, high: _clamp(_ignoring_nan(max)(number, low), low, high)),
    "FMix": componentwise(lambda a, b, t: a * (1 - t) + b * t),
    "Ldexp": componentwise(math.ldexp, signed=True),
    "ModfStruct": _split(math.modf),
    "FrexpStruct": _split(_frexp),
    "Modf": _split_through_pointer(math.modf),
    "Frexp": _split_through_pointer(_frexp),

    "SAbs": componentwise(abs, signed=True),
    "SSign": componentwise(_sign, signed=True),
    "UMin": componentwise(min),
    "UMax": componentwise(max),
    "UClamp": componentwise(_clamp),
    "SMin": componentwise(min, signed=True),
    "SMax": componentwise(max, signed=True),
    "SClamp": componentwise(_clamp, signed=True),
    "FindILsb": componentwise(lambda bits: (bits & -bits).bit_length() - 1),
    "FindUMsb": componentwise(lambda bits: bits.bit_length() - 1),
    "FindSMsb": componentwise(lambda number: max(number, ~number).bit_length() - 1, signed=True),

    "Length": whole(_length),
    "Distance": whole(lambda a, b: _length(_combine(1, a, -1, b))),
    "Cross": whole(_cross),
    "Normalize": whole(lambda vector: zip_scalars(lambda x: x / _length(vector), vector)),
    "FaceForward": whole(_face_forward),
    "Reflect": whole(lambda ray, normal: _combine(1, ray, -2 * dot(scalars(normal), scalars(ray)), normal)),
    "Refract": whole(_refract),
    "Determinant": whole(_determinant),
    "MatrixInverse": whole(_inverse),

    "PackHalf2x16": _pack(16, lambda number: float_to_bits(round_to_width(number, 16), 16)),
    "UnpackHalf2x16": _unpack(16, 2, lambda bits: float_from_bits(bits, 16)),
    "PackDouble2x32": whole(lambda words: float_from_bits(words[0] | words[1] << 32, 64)),
    "UnpackDouble2x32": whole(lambda number: divmod(float_to_bits(number, 64), 1 << 32)[::-1]),
}

_OPENCL_TO_GLSL = {
    **{name.lower(): name for name in _SAME_IN_BOTH_SETS},
    "rint": "RoundEven", "rsqrt": "InverseSqrt", "fmin": "NMin", "fmax": "NMax", "fclamp": "NClamp", "mix": "FMix",
    "mad": "Fma", "ldexp": "Ldexp", "length": "Length", "distance": "Distance", "normalize": "Normalize",
    "s_abs": "SAbs", "s_min": "SMin", "s_max": "SMax", "s_clamp": "SClamp",
    "u_min": "UMin", "u_max": "UMax", "u_clamp": "UClamp",
}

OPERATIONS = {
    **{"GLSL." + name: handler for name, handler in _GLSL.items()},
    **{"OpenCL." + name: _GLSL[glsl_name] for name, glsl_name in _OPENCL_TO_GLSL.items()},
}
