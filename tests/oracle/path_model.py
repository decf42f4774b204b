"""The debugger that follows execution: a variable shows what the last record executed for its instance said."""
from .stops import NOTHING, Follower, overlay, piece


class Binding:
    """`entries` are (path, (value, is_address)). `fixed` has their pieces, unless those must be read from memory."""
    __slots__ = ("entries", "fixed")

    def __init__(self, entries):
        self.entries = entries
        self.fixed = []
        for path, (value, is_address) in entries:
            if is_address:
                self.fixed = None
                break
            self.fixed.append((path, value, False))

    def read(self):
        return self.fixed or [piece(path, value, is_address) for path, (value, is_address) in self.entries]


_UNBOUND = Binding(())


class PathFollower(Follower):
    """Tracks each variable of each inlined instance of each live frame."""

    def __init__(self, info):
        super().__init__(info, info.locations)
        self._bindings = []  # for each live frame: variable -> instance -> Binding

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
            previous = by_instance.get(instance, _UNBOUND)
            by_instance.clear()
        else:
            previous = by_instance.get(instance, by_instance.get(_EVERY_INSTANCE, _UNBOUND))
        by_instance[instance] = binding = Binding(overlay(previous.entries, record.path or (), target))
        self.rebound(record.variable, None if instance is _EVERY_INSTANCE else instance, binding)

    def rebound(self, variable, inlined_at, binding):
        """Called after each record with the variable's new binding."""

    def show_locals(self, view, variables, inlined_at):
        bindings = self._bindings[-1]
        for variable in filter(bindings.__contains__, variables):
            by_instance = bindings[variable]
            if binding := by_instance.get(inlined_at) or by_instance.get(_EVERY_INSTANCE):
                view[variable] = binding.fixed or binding.read()


_EVERY_INSTANCE = object()


def _instance_for(variable, location):
    """A record under another function's scope speaks for the enclosing instance of its own, or else for all."""
    scope, inlined_at = location.scope, location.inlined_at
    while scope and scope.function != variable.scope.function and inlined_at:
        scope, inlined_at = inlined_at.scope, inlined_at.outer
    return inlined_at if scope and scope.function == variable.scope.function else _EVERY_INSTANCE
