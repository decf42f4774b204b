"""Checks that RenderDoc's static view of the variables is the view along every path.

RenderDoc shows the last entry above an instruction in the binary, whatever the control flow and whichever inlined copy
it belongs to. A debugger that follows execution shows the last entry that ran in the current copy. The two must agree
at each real instruction, for the variables in scope there.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from support.debug_model import (ENTRY_OPS, GONE, Mapping, Part, Place, Violation, describe, mapping_of, parent_scope,
                                 part_of, places, scope_chain)
from support.flow import Flow
from support.spirv import Block, Function, Module


class ReachingEntries:
    """Reaching definitions, with a bit for each mapping that a part has in an inlined copy. Parts start as gone."""

    def __init__(self, module: Module, flow: Flow, body: list[Place]) -> None:
        self._module = module
        self._bits: dict[tuple[Part, int], dict[Mapping, int]] = {}
        self._count = 0
        self._entries: dict[Block, list[Place]] = defaultdict(list)
        for place in body:
            if place.inst.op in ENTRY_OPS:
                self._entries[place.block].append(place)
                self._allocate(place, Mapping())
                self._allocate(place, mapping_of(module, place.inst))
        self._masks = {key: sum(1 << bit for bit in bits.values()) for key, bits in self._bits.items()}
        self.at_start = flow.on_some_path(sum(1 << bits[Mapping()] for bits in self._bits.values()), self._after_block)

    def after(self, entry: Place, state: int) -> int:
        key = part_of(self._module, entry.inst), entry.inlined_at
        return state & ~self._masks[key] | 1 << self._bits[key][mapping_of(self._module, entry.inst)]

    def mappings(self, part: Part, inlined_at: int, state: int) -> set[Mapping]:
        bits = self._bits.get((part, inlined_at))
        return {mapping for mapping, bit in bits.items() if state >> bit & 1} if bits else {Mapping()}

    def is_only(self, mapping: Mapping, part: Part, inlined_at: int, state: int) -> bool:
        bits = self._bits.get((part, inlined_at))
        if bits is None:
            return mapping.value == GONE
        return mapping in bits and state & self._masks[part, inlined_at] == 1 << bits[mapping]

    def _allocate(self, entry: Place, mapping: Mapping) -> None:
        bits = self._bits.setdefault((part_of(self._module, entry.inst), entry.inlined_at), {})
        if mapping not in bits:
            bits[mapping] = self._count
            self._count += 1

    def _after_block(self, block: Block, state: int) -> int:
        for entry in self._entries[block]:
            state = self.after(entry, state)
        return state


def is_memory_before_its_declaration(shown: Mapping, on_paths: set[Mapping]) -> bool:
    """Memory shows its own contents, so it is harmless that a back edge or a fall-through brings its mapping early."""
    others = on_paths - {Mapping()}
    return shown in on_paths and len(others) == 1 and others.pop().is_memory


def show(mapping: Mapping) -> str:
    return "nothing" if mapping.value == GONE else f"%{mapping.value}"


class StateChecker:
    """RenderDoc's lists span the module, so one checker takes all functions, in order."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._parts: dict[int, dict[Part, None]] = defaultdict(dict)
        self._shown: dict[Part, Mapping] = defaultdict(Mapping)
        self._reported: set[Part] = set()
        for entry in module.all(*ENTRY_OPS):
            self._parts[parent_scope(module, entry.operands[0])][part_of(module, entry)] = None

    def check(self, function: Function, flow: Flow) -> Iterator[Violation]:
        body = list(places(function))
        reaching = ReachingEntries(self._module, flow, body)
        lifetimes = Lifetimes(body)
        state = 0
        run = None
        compared: set[int] = set()
        for place in body:
            is_entry = place.inst.op in ENTRY_OPS
            if is_entry:
                self._shown[part_of(self._module, place.inst)] = mapping_of(self._module, place.inst)
            if not flow.is_reachable(place.block) or (place.inst.is_debug and not is_entry):
                continue
            if run is None or run[0] is not place.block:
                state = reaching.at_start[place.block]
            # Within one block and one inlined copy an entry changes both views alike, so one comparison is enough.
            if run != (place.block, place.inlined_at):
                run = place.block, place.inlined_at
                compared.clear()
            if is_entry:
                state = reaching.after(place, state)
            elif place.inst.op not in ("OpPhi", "OpVariable"):
                for scope in scope_chain(self._module, place.scope):
                    if scope not in compared:
                        compared.add(scope)
                        yield from self._compare(scope, place, reaching, state)
                    if lifetimes.has_ended(scope, place):
                        yield from self._find_expired(scope, place, lifetimes)

    def _compare(self, scope: int, place: Place, reaching: ReachingEntries, state: int) -> Iterator[Violation]:
        for part in self._parts[scope]:
            shown = self._shown[part]
            if part in self._reported or reaching.is_only(shown, part, place.inlined_at, state):
                continue
            on_paths = reaching.mappings(part, place.inlined_at, state)
            if not is_memory_before_its_declaration(shown, on_paths):
                yield self._report("static-order", place, part,
                                   f"shows {show(shown)}, but paths give {', '.join(map(show, sorted(on_paths)))}")

    def _find_expired(self, scope: int, place: Place, lifetimes: Lifetimes) -> Iterator[Violation]:
        for part in self._parts[scope]:
            if part not in self._reported and lifetimes.is_past_last_use(self._shown[part].value, place):
                yield self._report("scope-reopened", place, part, "has expired, since its scope is not opened again")

    def _report(self, rule: str, place: Place, part: Part, message: str) -> Violation:
        self._reported.add(part)
        return Violation(rule, place.inst.position, f"{describe(self._module, part)} {message}")


class Lifetimes:
    """RenderDoc forgets a value after both its last real use and the last appearance of its entry's scope."""

    def __init__(self, body: list[Place]) -> None:
        real = [place.inst for place in body if not place.inst.is_debug]
        self._scope_ends = {place.scope: place.inst.position for place in body}
        self._last_uses = {inst.result: inst.position for inst in real if inst.result and inst.op != "OpVariable"}
        # A literal that equals an id counts as a use of it, which can only hide a finding.
        for inst in real:
            for word in self._last_uses.keys() & inst.operands:
                self._last_uses[word] = max(self._last_uses[word], inst.position)
        self._last_terminator = real[-1] if real else None

    def has_ended(self, scope: int, place: Place) -> bool:
        # No scope can be opened after a function's last terminator.
        return self._scope_ends.get(scope, 0) < place.inst.position and place.inst is not self._last_terminator

    def is_past_last_use(self, value: int, place: Place) -> bool:
        return self._last_uses.get(value, place.inst.position) < place.inst.position
