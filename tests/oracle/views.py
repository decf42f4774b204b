"""Records what each model of a debugger shows at each stop of the optimized module."""
import collections

from .path_model import PathFollower
from .stops import Follower, piece

# Values go stale where control takes a new turn, such as into a loop for the second time. So variables are viewed for
# a few stops after each of the first few moves from one place to another, and otherwise ever more rarely. The other
# stops are still checked for their places, and the report counts them as not judged.
NOVEL_MOVES = 3
VIEWS_AFTER_NOVELTY = 6
MAX_VIEWS = 2000
_PLAIN_DATA = frozenset((int, bool, float, tuple))


class _Viewer:
    """`views` maps the index of a stop to a map from variables to their pieces."""

    def start(self, machine):
        super().start(machine)
        self.views = {}
        self._moves = collections.Counter()
        self._last_novelty = 0

    def stop(self, frame, location):
        if len(self.views) < MAX_VIEWS and self._is_worth_viewing():
            view = {variable: [piece((), pointer, True)] for variable, pointer in self.globals.items()}
            if location.scope:
                self.add_locals(view, frame, location)
            self.views[len(self.places) - 1] = view

    def _is_worth_viewing(self):
        move = tuple(self.places[-2:])
        self._moves[move] += 1
        if self._moves[move] <= NOVEL_MOVES:
            self._last_novelty = len(self.places)
        return len(self.places) - self._last_novelty < VIEWS_AFTER_NOVELTY or self._moves[move].bit_count() == 1


class PathViewer(_Viewer, PathFollower):
    model = "path"
    shows_undefined = False

    def add_locals(self, view, frame, location):
        self.show_locals(view, location.scope.visible, location.inlined_at)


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

    def add_locals(self, view, frame, location):
        for variable, entries in self._mappings.at(self._next).items():
            view[variable] = pieces = []
            for path, record in entries:
                value = frame.get(record.source)
                if type(value) in _PLAIN_DATA and not record.is_address:  # by far the most common
                    pieces.append((path, value, False))
                else:
                    pieces.append(piece(path, *self.look_up(frame, record)))
