"""Records what each model of a debugger shows at each stop of the optimized module."""
import collections

from .path_model import PathFollower
from .stops import Follower, piece

# Variables are viewed at the first few stops at each place, then at ever rarer ones, and so many times in all. Other
# stops are still checked for their places, and the report counts them as not judged.
FIRST_STOPS_VIEWED = 4
MAX_VIEWS = 2000


class _Viewer:
    """`views` maps the index of a stop to a map from variables to their pieces."""

    def start(self, machine):
        super().start(machine)
        self.views = {}
        self._stops_at = collections.Counter()

    def stop(self, frame, location):
        self._stops_at[self.places[-1]] += 1
        count = self._stops_at[self.places[-1]]
        if len(self.views) < MAX_VIEWS and (count <= FIRST_STOPS_VIEWED or count.bit_count() == 1):
            view = {variable: [piece((), pointer, True)] for variable, pointer in self.globals.items()}
            if location.scope:
                view.update(self.locals(frame, location))
            self.views[len(self.places) - 1] = view


class PathViewer(_Viewer, PathFollower):
    model = "path"
    shows_undefined = False

    def locals(self, frame, location):
        for variable in location.scope.visible:
            if pieces := self.pieces(variable, location.inlined_at):
                yield variable, pieces


class StaticViewer(_Viewer, Follower):
    model = "static"
    shows_undefined = True  # as 0xCCCCCCCC, which looks like data

    def __init__(self, info, mappings):
        super().__init__(info, info.leaked_locations)
        self._mappings = mappings

    def record(self, frame, inst):
        """Executing a record changes nothing in this model."""

    def step(self, frame, inst):
        self._next = inst
        super().step(frame, inst)

    def locals(self, frame, location):
        for variable, entries in self._mappings.at(self._next).items():
            yield variable, [piece(path, *self.look_up(frame, record)) for path, record in entries]
