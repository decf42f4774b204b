"""Compares the events of two runs."""
import collections
import math

from .values import POISON, Handle, round_to_width

# A few dozen units in the last place. Larger differences are accepted only where jitter explains them.
SINGLE_TOLERANCE = 1e-5
DOUBLE_TOLERANCE = 1e-13
JITTER_MARGIN = 8
UNCHANGED = Handle("unchanged")

Difference = collections.namedtuple("Difference", "event table key expected actual")


def agrees(expected, actual):
    """Whether `actual` may stand for `expected`. Anything may stand for poison."""
    if expected is POISON or expected == actual:
        return True
    if type(expected) is not float or type(actual) is not float:
        return False
    if math.isnan(expected) or math.isnan(actual):
        return math.isnan(expected) and math.isnan(actual)
    is_double = any(number != round_to_width(number, 32) for number in (expected, actual))
    tolerance = DOUBLE_TOLERANCE if is_double else SINGLE_TOLERANCE
    return math.isclose(expected, actual, rel_tol=tolerance, abs_tol=tolerance / 10)


def is_identical(expected, actual):
    """As `agrees`, with no tolerance, and the sign of a zero counts."""
    if type(expected) is float and type(actual) is float:
        return expected.hex() == actual.hex()
    return agrees(expected, actual)


def _is_finite(scalar):
    return type(scalar) is float and math.isfinite(scalar)


def loses_finiteness(difference):
    actual = difference.actual
    return _is_finite(difference.expected) and (actual is POISON or type(actual) is float and not _is_finite(actual))


def rounding_explains(expected, actual, jittered):
    """Whether the original itself moves about that far, given what it computed under jitter."""
    moved = [value for value in jittered if value != expected]
    if not all(type(value) is float for value in (expected, actual, *moved)):
        return bool(moved)
    return any(abs(actual - expected) <= JITTER_MARGIN * abs(value - expected) for value in moved)


def _lookup(events, index, table, key):
    if table == "name":
        return events[index].name
    is_output = table == "memory" and key[0][0] == "Output"
    return getattr(events[index], table).get(key, POISON if is_output else UNCHANGED)


def differences(expected_events, actual_events, may_stand_for=agrees):
    for index, (expected, actual) in enumerate(zip(expected_events, actual_events)):
        if expected.name != actual.name:  # both lists close with "end", so this also finds a missing event
            yield Difference(index, "name", None, expected.name, actual.name)
            return
        for table in ("operands", "memory"):
            for key in getattr(expected, table) | getattr(actual, table):
                before, after = _lookup(expected_events, index, table, key), _lookup(actual_events, index, table, key)
                if not may_stand_for(before, after):
                    yield Difference(index, table, key, before, after)


def is_rounding(difference, jittered_events):
    """`jittered_events` are those of runs that took the same route as the original."""
    jittered = [_lookup(events, *difference[:3]) for events in jittered_events]
    if loses_finiteness(difference) and all(map(_is_finite, jittered)):
        return False
    return rounding_explains(difference.expected, difference.actual, jittered)


def show(scalar):
    return "undefined" if scalar is POISON else repr(scalar)


def describe(difference, expected_events):
    if difference.table == "name":
        return f"event {difference.event} is {difference.actual}, and was {difference.expected}"
    if difference.table == "memory":
        region, place = difference.key
        subject = f"{' '.join(map(str, region))} at {list(place)}"
    else:
        subject = f"operand {list(difference.key)}"
    return (f"at event {difference.event} ({expected_events[difference.event].name}), {subject} is "
            f"{show(difference.actual)}, and was {show(difference.expected)}")
