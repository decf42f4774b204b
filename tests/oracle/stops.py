"""Follows a run from line to line, as a debugger's user would."""
import collections
import functools

from .debuginfo import Call
from .declarations import is_physical
from .errors import Unsupported
from .memory import Pointer

_NEVER_STOPS = ("Variable", "Undef")


class Place(collections.namedtuple("Place", "calls function file line")):
    """A source line, and the calls that led to it, whether real or inlined."""

    def __str__(self):
        chain = "".join(f"{call.function.name}:{call.line} > " for call in self.calls)
        return f"{chain}{self.function.name + ' at ' if self.function else ''}{self.file}:{self.line}"


NOTHING = object()  # the value of a piece that hides what it covers


def overlay(entries, path, entry):
    """Adds to a tuple of (path, entry), dropping those that the new one covers."""
    if not (entries and path):
        return ((path, entry),)
    return (*(each for each in entries if each[0][:len(path)] != path), (path, entry))


class Follower:
    """The base of the machine's observers. It calls `stop` whenever a real instruction is at a new place."""

    def __init__(self, info, locations):
        self.info = info
        self.places = []
        self.steps = self.unlocated_steps = 0
        self._locations = locations
        self._calls = []  # for each live frame, the calls that led to it
        self._place = functools.cache(Place)
        self._last_location = self._last_frame = self._last_place = None

    def start(self, machine):
        self.machine = machine
        self.globals = {variable: machine.globals[name] for variable, name in self.info.globals.items()
                        if name in machine.globals}

    def enter(self, frame):
        calls = ()
        if frame.caller is not None:
            location = self._locations[frame.call]
            caller = self.function_at(frame.caller, location)
            calls = self.calls_at(location.inlined_at) + ((Call(caller, location.line),) if caller else ())
        self._calls.append(calls)

    def leave(self, frame):
        self._calls.pop()

    def step(self, frame, inst):
        """Returns the instruction's place, if it has one."""
        if inst.name in _NEVER_STOPS:
            return None
        location = self._locations[inst]
        place = self.place_at(frame, location)
        self.steps += 1
        if place is None:
            self.unlocated_steps += 1
        else:
            self.arrive(frame, location, place)
        return place

    def arrive(self, frame, location, place):
        if not self.places or place is not self.places[-1]:
            self.places.append(place)
            self.stop(frame, location)

    def calls_at(self, inlined_at):
        return self._calls[-1] + inlined_at.calls if inlined_at else self._calls[-1]

    def function_at(self, frame, location):
        """glslang initializes globals in the scope of the compilation unit, which counts as the real function."""
        return (location.scope and location.scope.function) or self.info.function_keys.get(frame.function.id)

    def place_at(self, frame, location):
        if location is not self._last_location or frame is not self._last_frame:
            self._last_location, self._last_frame, self._last_place = location, frame, None
            if location.line and (location.scope or not self.info.has_scopes):
                self._last_place = self._place(self.calls_at(location.inlined_at), self.function_at(frame, location),
                                               location.file, location.line)
        return self._last_place

    def look_up(self, frame, record):
        """What a record's id holds now, and whether that is the address of the variable rather than its value."""
        value = frame.get(record.source, NOTHING)
        if value is NOTHING:
            value = self.machine.globals.get(record.source, NOTHING)
        if not isinstance(value, Pointer):
            return (NOTHING if record.is_address else value), False
        return value, record.is_address or not is_physical(self.info.module, self.machine.type_of(record.source))


def piece(path, value, is_address):
    """What a variable shows at an index path: (path, value, in_memory). Later pieces cover earlier ones."""
    if not is_address:
        return path, value, False
    try:
        return path, value.read(), True
    except Unsupported:  # a runtime array, or one too large to show
        return path, NOTHING, False
