"""Records what each model of a debugger shows at each stop of the optimized module."""
from .path_model import PathFollower
from .stops import Follower, piece

# Later stops are still checked for their places, and the report counts them as not judged.
MAX_VIEWS = 3000


class _Viewer:
    """`views` has, for each of the first stops, a map from variables to their pieces."""

    def start(self, machine):
        super().start(machine)
        self.views = []

    def stop(self, frame, location):
        if len(self.views) < MAX_VIEWS:
            view = {variable: (piece((), pointer, True),) for variable, pointer in self.globals.items()}
            if location.scope:
                view.update(self.locals(frame, location))
            self.views.append(view)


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
            yield variable, tuple(piece(path, *self.look_up(frame, record)) for path, record in entries)
