"""RenderDoc's debugger: a variable shows the last record above in the binary, whatever path was taken.

Each record joins a list owned by the scope that is open there. An instruction sees the lists of its scope and that
scope's parents, inner over outer. Inlined instances are not told apart, and only the id's value is dynamic.
"""
from .stops import overlay


class StaticMappings:
    def __init__(self, info):
        self._lists = {}  # scope -> variable -> ((path, record), ...), never changed in place
        self._seen_by = {}  # instruction -> the lists of its scopes, outermost first
        deferred = []
        for block in info.module.blocks():
            for inst in block.instructions:
                scope = info.locations[inst].scope
                if inst.name == "DebugScope" and deferred:
                    deferred = [record for record in deferred if not self._add(scope, record)]
                elif inst in info.records:
                    record = info.records[inst]
                    if record.variable and not self._add(scope, record):
                        deferred.append(record)
                elif scope and not inst.name.startswith("Debug"):
                    self._seen_by[inst] = [self._lists[each] for each in scope.ancestors if each in self._lists]

    def _add(self, scope, record):
        """Refuses a record made outside its variable's scope, which waits for the next scope that fits."""
        if scope is None or record.variable.scope not in scope.ancestors:
            return False
        entries = self._lists.get(scope, {})
        path = (0,) if record.path is None else record.path  # RenderDoc takes an index that is not constant for 0
        self._lists[scope] = {**entries, record.variable: overlay(entries.get(record.variable, ()), path, record)}
        return True

    def at(self, inst):
        """Maps each variable to its (path, record) entries."""
        merged = {}
        for entries_by_variable in self._seen_by.get(inst, ()):
            outer = {variable: merged[variable] for variable in merged.keys() & entries_by_variable.keys()}
            merged.update(entries_by_variable)
            for variable, entries in outer.items():
                merged[variable] = entries + merged[variable]
        return merged


def phi_order_matters(module):
    """Whether some phi reads an earlier one of its block, and so sees the new value when phis run in turn."""
    for block in module.blocks():
        earlier = set()
        for phi in block.phis:
            if earlier.intersection(phi.operands[::2]):
                return True
            earlier.add(phi.result)
    return False


def crashes(info):
    """Describes each thing in the module that is known to crash RenderDoc."""
    if not info.is_nonsemantic:
        return
    definitions = info.module.definitions
    for inst, record in info.records.items():
        source = definitions.get(record.source)
        if info.locations[inst].scope is None:
            yield f"{inst} has no scope open"
        if source and source.name == "Undef" and definitions[source.type].name == "TypePointer":
            yield f"{inst} names an undefined pointer"
    for block in info.module.blocks():
        first_debug = None
        for inst in block.instructions:
            if inst.name.startswith("Debug"):
                first_debug = first_debug or inst
            elif inst.name == "Variable" and first_debug:
                yield f"{first_debug} comes before {inst}"
                break
