"""The truth: where the original went, and what each variable held on the way.

Time is the index of the current stop.
"""
import bisect
import collections
import functools
import math

from .debuginfo import Call
from .memory import comparable
from .path_model import PathFollower
from .stops import NOTHING, piece
from .values import POISON, leaves


def flatten(pieces):
    """Maps the index path of each scalar that some pieces show to (scalar, in_memory)."""
    shown = {}
    for path, value, in_memory in pieces:
        if value is NOTHING:
            shown = {leaf: entry for leaf, entry in shown.items() if leaf[:len(path)] != path}
        elif type(value) is not tuple:
            shown[path] = value, in_memory
        else:
            shown.update((leaf, (scalar, in_memory)) for leaf, scalar in leaves(value, path))
    return shown


class Snapshot:
    def __init__(self, pieces):
        self.pieces = pieces

    @functools.cached_property
    def defined(self):
        """Maps index paths to scalars, less those that nothing can be said about."""
        scalars = ((path, comparable(scalar)) for path, (scalar, _) in flatten(self.pieces).items())
        return {path: scalar for path, scalar in scalars if scalar is not POISON}


class Timeline:
    """The values of one variable under one chain of calls."""

    def __init__(self):
        self.times = [-2]
        self.snapshots = [Snapshot([])]

    def note(self, time, pieces):
        if pieces != self.snapshots[-1].pieces:
            self.times.append(max(time, self.times[-1]))
            self.snapshots.append(Snapshot(pieces))

    def held(self, first, last):
        """The snapshots from the arrival at stop `first` until stop `last` is left."""
        return self.snapshots[bisect.bisect_left(self.times, first) - 1:bisect.bisect_right(self.times, last)]

    def steady_around(self, time):
        """The times of the last change before a stop and of the next one."""
        at = bisect.bisect_left(self.times, time)
        return self.times[at - 1], self.times[at] if at < len(self.times) else math.inf


class History(PathFollower):
    """
    A record that has a line makes a stop too, since an optimizer may give that line to real code. `real_places` has
    the places where real code ran.
    """

    def __init__(self, info):
        super().__init__(info)
        self.scopes = []  # for each stop
        self.real_places = set()
        self.timelines = collections.defaultdict(Timeline)  # by (calls, VariableKey); a global's calls are ()
        self._watched = []  # for each live frame: timeline -> the regions that it watches
        counts = collections.Counter(variable.key for variable in [*info.variables, *info.globals])
        self.ambiguous = {key for key, count in counts.items() if count > 1}

    def start(self, machine):
        super().start(machine)
        for variable, pointer in self.globals.items():
            timeline = self.timelines[(), variable.key]
            pointer.region.watchers[timeline] = functools.partial(self._note_memory, timeline, pointer)
            self._note_memory(timeline, pointer)

    def enter(self, frame):
        super().enter(frame)
        self._watched.append({})

    def leave(self, frame):
        super().leave(frame)
        for timeline, regions in self._watched.pop().items():
            for region in regions:
                region.watchers.pop(timeline, None)
            timeline.note(len(self.places) - 0.5, [])  # after the last stop: the next call starts with nothing

    def step(self, frame, inst):
        self.real_places.add(super().step(frame, inst))

    def stop(self, frame, location):
        self.scopes.append(location.scope)

    def record(self, frame, inst):
        location = self.info.locations[inst]
        if place := self.place_at(frame, location):
            self.arrive(frame, location, place)
        super().record(frame, inst)

    def rebound(self, variable, inlined_at, binding):
        timeline = self.timelines[self.calls_at(inlined_at), variable.key]
        for region in self._watched[-1].get(timeline, ()):
            region.watchers.pop(timeline, None)
        regions = [value.region for _, (value, is_address) in binding.entries if is_address and value.region]
        self._watched[-1][timeline] = regions
        for region in regions:
            region.watchers[timeline] = functools.partial(self._note_binding, timeline, binding)
        self._note_binding(timeline, binding)

    def _note_memory(self, timeline, pointer):
        timeline.note(len(self.places) - 1, [piece((), pointer, True)])

    def _note_binding(self, timeline, binding):
        timeline.note(len(self.places) - 1, binding.read())

    @functools.cached_property
    def stops_at(self):
        stops = collections.defaultdict(list)
        for index, place in enumerate(self.places):
            stops[place].append(index)
        return dict(stops)

    @functools.cached_property
    def visits(self):
        """For each stop, the [first, last] stops of its visit: one stay on a line, with the calls made from it."""
        visits, open_visits = [], []
        for index, place in enumerate(self.places):
            while open_visits and not _is_within(place, open_visits[-1][0]):
                open_visits.pop()
            if not open_visits or open_visits[-1][0] != place:
                open_visits.append((place, [index, index]))
            for _, visit in open_visits:
                visit[1] = index
            visits.append(open_visits[-1][1])
        return visits


def _is_within(place, outer):
    depth = len(outer.calls)
    return place == outer or place.calls[:depth + 1] == (*outer.calls, Call(outer.function, outer.line))
