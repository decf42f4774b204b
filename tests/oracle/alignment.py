"""Finds which of the original's stops each optimized stop may stand for.

Optimization removes stops and, as a rule, keeps the rest in order. Matching as early as possible and as late as
possible therefore brackets the true match, usually to one pass through a loop. That is what exposes a value which is
one iteration stale.
"""
import bisect

MAX_REORDERED_PLACES = 32


def _match_earliest(places, stops_at):
    """Returns the matched stops, and the place at which the original ran out of them, if it did."""
    matches, time = [], -1
    previous = None
    for place in places:
        stops = stops_at[place]
        at = bisect.bisect_left(stops, time if place == previous else time + 1)
        if at == len(stops):
            return matches, place
        time, previous = stops[at], place
        matches.append(at)
    return matches, None


def _match_latest(places, stops_at, end):
    matches, time = [], end
    previous = None
    for place in reversed(places):
        stops = stops_at[place]
        at = bisect.bisect_right(stops, time if place == previous else time - 1) - 1
        time, previous = stops[at], place
        matches.append(at)
    return matches[::-1]


def align(places, history):
    """Returns, for each place, the (first, last) index into `history.stops_at[place]`, and the places out of order.

    Every place must be one that the original reached. One whose code moved may match any of its stops.
    """
    stops_at, reordered = history.stops_at, set()
    while True:
        ordered = [place for place in places if place not in reordered]
        earliest, stuck = _match_earliest(ordered, stops_at)
        if stuck is None:
            break
        reordered |= {stuck} if len(reordered) < MAX_REORDERED_PLACES else set(places)
    windows = zip(earliest, _match_latest(ordered, stops_at, len(history.places)))
    return [(0, len(stops_at[place]) - 1) if place in reordered else next(windows) for place in places], reordered
