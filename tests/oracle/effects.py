"""What an invocation does that the outside world can see."""
import collections

from .memory import Cell, CellPointer, comparable
from .values import leaves

Event = collections.namedtuple("Event", "name operands memory")
Event.__doc__ = "`operands` maps index paths to scalars. `memory` maps (region key, place) to each changed scalar."


class Effects:
    def __init__(self, space):
        self._space = space
        self.events = []
        self.outputs = []  # pointers to whole variables, as are the next three
        self.shared = []  # what the caller or the next stage reads, other than outputs
        self.workgroup = []
        self.payloads = {}  # by (storage class, location)
        self.texels = {}
        self.image_writes = collections.Counter()
        self.clock = 0
        self.demoted = False
        self.passes_through = False

    def record(self, name, *operands, shows_memory=False):
        """Notes an ordered event. Plain stores are not events: they count by what memory holds when it is shown."""
        memory = {}
        if shows_memory:
            regions = [pointer.region for pointer in self.outputs + self.shared] + list(self._space.shared.values())
            for region in regions:
                memory.update({(region.key, place): comparable(now) for place, now in region.changes().items()})
        self.events.append(Event(name, {path: comparable(scalar) for path, scalar in leaves(operands)}, memory))

    def pass_through(self, pointer):
        """A geometry shader emits this input as it is, with its outputs as they are at the end."""
        copy = CellPointer(Cell(pointer.type.poison, ("Passthrough", *pointer.region.key[1:])), (), pointer.type)
        copy.write(pointer.read())
        self.shared.append(copy)
        self.passes_through = True

    def forget_outputs(self):
        for pointer in self.outputs:
            pointer.write(pointer.type.poison)
