"""The debugger that follows execution: a variable shows what the last record executed for its instance said."""
from .stops import NOTHING, Follower, overlay, piece


class PathFollower(Follower):
    """Tracks each variable of each inlined instance of each live frame."""

    def __init__(self, info):
        super().__init__(info, info.locations)
        self._bindings = []  # for each live frame: variable -> instance -> ((path, (value, is_address)), ...)

    def enter(self, frame):
        super().enter(frame)
        self._bindings.append({})

    def leave(self, frame):
        super().leave(frame)
        self._bindings.pop()

    def record(self, frame, inst):
        record = self.info.records[inst]
        if record.variable is None:
            return
        target = (NOTHING, False) if record.path is None or record.is_computed else self.look_up(frame, record)
        by_instance = self._bindings[-1].setdefault(record.variable, {})
        instance = _instance_for(record.variable, self.info.locations[inst])
        if instance is _EVERY_INSTANCE:
            previous = by_instance.get(instance, ())
            by_instance.clear()
        else:
            previous = by_instance.get(instance, by_instance.get(_EVERY_INSTANCE, ()))
        by_instance[instance] = overlay(previous, record.path or (), target)
        self.rebound(record.variable, None if instance is _EVERY_INSTANCE else instance, by_instance[instance])

    def rebound(self, variable, inlined_at, binding):
        """Called after each record with the variable's new binding."""

    def pieces(self, variable, inlined_at):
        by_instance = self._bindings[-1].get(variable)
        return by_instance and read_binding(by_instance.get(inlined_at, by_instance.get(_EVERY_INSTANCE, ())))


_EVERY_INSTANCE = object()


def _instance_for(variable, location):
    """A record under another function's scope speaks for the enclosing instance of its own, or else for all."""
    scope, inlined_at = location.scope, location.inlined_at
    while scope and scope.function != variable.scope.function and inlined_at:
        scope, inlined_at = inlined_at.scope, inlined_at.outer
    return inlined_at if scope and scope.function == variable.scope.function else _EVERY_INSTANCE


def read_binding(binding):
    return [piece(path, value, is_address) for path, (value, is_address) in binding]
