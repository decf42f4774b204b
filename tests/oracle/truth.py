"""Judges what a debugger shows in the optimized module against the original's History."""
import collections
import functools

from .alignment import align
from .behaviour import agrees, rounding_explains, show
from .history import flatten
from .memory import comparable
from .report import Finding
from .values import POISON

# A stop that could be any of more visits than this is judged against all the time from the first to the last.
MAX_SEPARATE_VISITS = 16


class _Lookup(dict):
    def __init__(self, compute):
        self._compute = compute

    def __missing__(self, key):
        self[key] = self._compute(key)
        return self[key]


class _Track:
    """One variable under one chain of calls. From stop to stop, most change neither in truth nor in what is shown."""

    def __init__(self, key, timeline):
        self.key = key
        self.available = self.missing = 0
        self._timeline = timeline
        self.pieces = None  # what was shown when `counts` were made, which hold between `since` and `until`

    def remember(self, pieces, spans, counts):
        self.counts = counts
        self.since, self.until = self._timeline.steady_around(spans[0][0])
        self.pieces = pieces if spans[-1][1] < self.until else None


class Judge:
    """
    `jittered` returns the Histories of the original under jitter, and is only called about a wrong value.
    Afterwards `findings` lists what is untrue, and `counts` holds the figures.
    """

    def __init__(self, history, viewer, jittered):
        self.findings = []
        self.counts = collections.Counter()
        self._history = history
        self._viewer = viewer
        self._jittered = jittered
        self._tracks = {}
        self._tracks_under = functools.cache(self._make_tracks)
        self._expected_tracks = functools.cache(self._make_expected_tracks)
        self._judge_stops()

    def _judge_stops(self):
        history, viewer = self._history, self._viewer
        originals = {place: self._original_place(place) for place in dict.fromkeys(viewer.places)}
        for place in (place for place, original in originals.items() if original is None):
            self.findings.append(Finding("phantom", viewer.model, f"stop at {place}, which the original never reached"))
        stops = [(index, originals[place]) for index, place in enumerate(viewer.places) if originals[place]]
        windows, reordered = align([place for _, place in stops], history)
        for (index, place), (first, last) in zip(stops, windows):
            if index in viewer.views:
                self._judge_view(viewer.views[index], place, history.stops_at[place][first:last + 1])

        for track in self._tracks.values():
            kind = "global_" if track.key[1].function is None else ""
            self.counts[kind + "available"] += track.available
            self.counts[kind + "missing"] += track.missing
            self.counts["available", track.key[1].name] += track.available
            self.counts["missing", track.key[1].name] += track.missing
        real_places = history.real_places - {None}
        self.counts.update(
            stops=len(viewer.places), unjudged_stops=len(viewer.places) - len(viewer.views),
            lines=len(real_places), lines_kept=len(real_places.intersection(originals.values())),
            lines_reordered=len(reordered), steps=viewer.steps, unlocated_steps=viewer.unlocated_steps)

    def _original_place(self, place):
        """Where the original makes a call without a line, the inlined copy may give any."""
        if place in self._history.stops_at:
            return place
        for original in self._history.stops_at:
            if original[1:] == place[1:] and len(original.calls) == len(place.calls) and all(
                    old.function == new.function and old.line in (0, new.line)
                    for old, new in zip(original.calls, place.calls)):
                return original
        return None

    def _judge_view(self, view, place, candidates):
        visits = self._history.visits
        if len(candidates) > MAX_SEPARATE_VISITS:
            spans = [(visits[candidates[0]][0], visits[candidates[-1]][1])]
        else:
            spans = list(dict.fromkeys(tuple(visits[stop]) for stop in candidates))
        tracks = self._tracks_under(place.calls)
        shown = dict(zip(map(tracks.__getitem__, view), view.values()))
        expected = self._expected_tracks(place, self._history.scopes[candidates[0]])
        first, last = spans[0][0], spans[-1][1]
        for track, pieces in (expected | shown).items():
            if track is not None and not (pieces == track.pieces and track.since < first and last < track.until):
                track.remember(pieces, spans, self._judge_leaves(track.key, flatten(pieces), place, spans))
        for track in expected:
            available, missing = track.counts
            track.available += available
            track.missing += missing

    def _make_expected_tracks(self, place, scope):
        """The variables that the original shows at a stop, once they have been declared, each with no pieces."""
        declared = [variable for variable in (scope.visible if scope else ())
                    if variable.is_parameter or variable.key.line < place.line]
        tracks = map(self._tracks_under(place.calls).__getitem__, [*self._history.globals, *declared])
        return dict.fromkeys(filter(None, tracks), ())

    def _make_tracks(self, calls):
        return _Lookup(lambda variable: self._track(variable, calls))

    def _track(self, variable, calls):
        """None if the original has no such variable, or several."""
        timelines, key = self._history.timelines, (calls, variable.key)
        if variable.scope is None or (variable.is_artificial and key not in timelines):
            key = (), variable.key._replace(function=None)
        if key not in timelines or key[1] in self._history.ambiguous:
            return None
        return self._tracks.setdefault(key, _Track(key, timelines[key]))

    def _judge_leaves(self, key, shown, place, spans):
        """Counts the available and the missing. A scalar that was ever undefined in the visit may show anything."""
        held = _held(self._history, key, spans)
        available = missing = 0
        for path in held[0].defined:
            truths = [snapshot.defined.get(path) for snapshot in held]
            if POISON in truths:
                continue
            scalar, in_memory = shown.get(path, (POISON, False))
            if scalar is POISON and not (in_memory or (path in shown and self._viewer.shows_undefined)):
                missing += 1
            elif scalar in truths or any(agrees(truth, comparable(scalar)) for truth in truths):
                available += 1
            elif not self._is_rounding(key, path, scalar, truths, spans):
                name = key[1].name + "".join(f"[{index}]" for index in path)
                self.findings.append(Finding("wrong", self._viewer.model, (
                    f"{name} shows {show(comparable(scalar))} ({self._diagnose(key, path, scalar, spans)}) at {place}, "
                    f"where it held {' or '.join(map(show, list(dict.fromkeys(truths))[:4]))}")))
        return available, missing

    def _is_rounding(self, key, path, scalar, truths, spans):
        if scalar is POISON:
            return False
        # A store of an equal value leaves no snapshot, so the runs' snapshots need not pair up. Their ends do.
        others = [_held(history, key, spans) for history in self._jittered()]
        for at in range(-len(truths), 0):
            jittered = [held[at if len(held) == len(truths) else -1].defined.get(path) for held in others]
            if rounding_explains(truths[at], scalar, jittered):
                return True
        return False

    def _diagnose(self, key, path, scalar, spans):
        if scalar is POISON:
            return "garbage"
        timeline = self._history.timelines[key]
        for time, snapshot in zip(timeline.times, timeline.snapshots):
            if path in snapshot.defined and agrees(snapshot.defined[path], scalar):
                return "stale" if time < spans[0][0] else "premature"
        return "foreign"


def _held(history, key, spans):
    timeline = history.timelines[key]
    return [snapshot for first, last in spans for snapshot in timeline.held(first, last)]
