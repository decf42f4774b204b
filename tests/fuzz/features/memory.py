"""Memory other than plain buffers and small variables."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from fuzz.features.feature import Feature
from fuzz.syntax import INT, UINT, Node, Statement, Type, array, vector

# Each type, with the 32-bit type through which it converts.
SIZED_TYPES = {"int8_t": "int", "uint8_t": "uint", "u8vec4": "uvec4", "int16_t": "int", "uint16_t": "uint",
               "i16vec2": "ivec2", "float16_t": "float", "f16vec2": "vec2", "int64_t": "int", "u64vec2": "uvec2",
               "double": "float"}
SIZED_EXTENSIONS = ("GL_EXT_shader_8bit_storage", "GL_EXT_shader_16bit_storage",
                    "GL_EXT_shader_explicit_arithmetic_types_int64")


def _widened(place: str, sized: str) -> str:
    """An int from a place of a sized type."""
    return f"int({SIZED_TYPES[sized]}({place}){'.y' * ('vec' in sized)})"


def _narrowed(sized: str) -> str:
    wide = SIZED_TYPES[sized]
    return f"{sized}({wide}({'$ & 15' if wide in ('float', 'vec2') else '$'}))"


class SizedStorage(Feature):
    """Buffers of 8-, 16- and 64-bit numbers. Unless the program has such arithmetic, they are only converted."""

    extensions = SIZED_EXTENSIONS
    oldest_vulkan = 1

    def declarations(self) -> Iterator[Node]:
        self._types = self.rng.sample(list(SIZED_TYPES), 3)
        members = "".join(f"{each} m{index}; " for index, each in enumerate(self._types))
        yield Statement(f"struct Sized {{ {members}}};\n")
        yield Statement("layout(std430, binding = 3) buffer Packed { Sized items[2]; };\n")
        yield Statement(f"layout(binding = 4) {self.rng.choice(('uniform', 'readonly buffer'))} Fixed {{ {members}}} "
                        "preset;\n")

    def statements(self) -> list[Callable[[], Node]]:
        return [self._store, self._copy]

    def integers(self) -> list[Callable[[int], Node]]:
        return [lambda depth: self.integer(self._load(self.rng.randrange(len(self._types))), depth)]

    def _item(self) -> str:
        return f"items[{self.rng.choice(('0', '0', '1', '$ & 1'))}]"

    def _load(self, member: int) -> str:
        return _widened(f"{self.rng.choice((self._item(), 'preset'))}.m{member}", self._types[member])

    def _store(self) -> Node:
        member = self.rng.randrange(len(self._types))
        return self.statement(f"{self._item()}.m{member} = {_narrowed(self._types[member])};\n"
                              f"sum += {self._load(member)};")

    def _copy(self) -> Node:
        member = f"m{self.rng.randrange(len(self._types))}"
        copies = [f"{self._item()}.{member} = {self.rng.choice((self._item(), 'preset'))}.{member};" for _ in range(2)]
        return self.statement(f"if ($?) {{\n{copies[0]}\n}} else {{\n{copies[1]}\n}}")


class BufferReferences(Feature):
    """A list of nodes, and other views of their first 16 bytes. Each view has a sized number of its own after them."""

    extensions = ("GL_EXT_buffer_reference", "GL_EXT_buffer_reference_uvec2", *SIZED_EXTENSIONS)
    oldest_vulkan = 1

    def declarations(self) -> Iterator[Node]:
        shapes = (INT, UINT, vector(INT, 2), vector(UINT, 4), array(INT, 3))
        self._views = {f"View{number}": (self.rng.choice(shapes), self.rng.choice(list(SIZED_TYPES)))
                       for number in range(2)}
        layout = "layout(buffer_reference, std430)"
        yield Statement("layout(buffer_reference) buffer Link;\n")
        yield Statement(f"{layout} buffer Link {{ int words[4]; Link next; }};\n")
        for number, (name, (shape, sized)) in enumerate(self._views.items()):
            yield Statement(f"{layout} buffer {name} {{ {shape} words; layout(offset = {32 + 16 * number}) {sized} "
                            "extra; };\n")
        yield Statement("layout(binding = 5) uniform Roots { Link head; Link other; };\n")
        yield Statement("Link cursor;\n")
        yield Statement("Link advance(Link link) {\nlink.words[1] += 1;\nreturn link.next;\n}\n")
        for place in ("head.words[0]", "cursor.words[0]", "cursor.words[1]"):
            self.code.bind(place, INT)

    def opening(self) -> Iterator[Node]:
        yield Node("cursor = head;\n")

    def statements(self) -> list[Callable[[], Node]]:
        return [self._view, self._view, self._move]

    def _move(self) -> Node:
        return self.statement(f"cursor = {self._link()};\nsum += cursor.words[$ & 3];")

    def _link(self) -> str:
        return self.rng.choice(("head", "cursor", "cursor.next", "advance(cursor)", "($? ? cursor : other)"))

    def _view(self) -> Node:
        name, (view, (shape, sized)) = self.code.name("view"), self.rng.choice(list(self._views.items()))
        cast = self.rng.choice(("{}", "{}", "uvec2({})", "uint64_t({})")).format(self._link())
        uses = (f"{name}.extra = {_narrowed(sized)};", f"sum += {_widened(f'{name}.extra', sized)};",
                f"cursor = Link({name});", f"{name}.words = {self.code.constant(shape)};\nsum += head.words[0];",
                f"head.words[0] = $;\n{self.show(f'{name}.words', shape)}")
        return Statement(f"{view} {name} = {view}($);\n$$", self.expression(cast),
                         *map(self.statement, self.rng.sample(uses, 2)))


class SharedMemory(Feature):
    stages = ("comp",)
    extensions = ("GL_EXT_null_initializer",)

    def declarations(self) -> Iterator[Node]:
        self._unset: dict[str, Type] = {}
        for name, each in (("total", INT), (self.code.name("tile"), self.code.storable_type())):
            is_zeroed = self.code.chance(0.6)
            yield Statement(f"shared {each} {self.code.bind(name, each)}{' = {}' * is_zeroed};\n")
            if not is_zeroed:
                self._unset[name] = each

    def opening(self) -> Iterator[Node]:
        return (Node(f"{name} = {self.code.constant(each)};\n") for name, each in self._unset.items())

    def statements(self) -> list[Callable[[], Node]]:
        forms = ["sum += atomicAdd(total, $);", "total += $;\nmemoryBarrierShared();\nsum ^= total;"]
        # Only in a workgroup of one is all control flow uniform.
        forms += ["total ^= $;\nbarrier();\nsum += total;"] * 2 * (not self.has_neighbours)
        return [lambda: self.statement(self.rng.choice(forms))]


class LargeGlobal(Feature):
    """A Private array or struct. Either a few of very many parts are used, or a helper reads each part."""

    _was_read = False

    def declarations(self) -> Iterator[Node]:
        is_sparse = self.code.chance(0.6)
        is_struct = self.code.chance(0.3)
        count = self.rng.choice(((70,) if is_struct else (300, 4000, 4000)) if is_sparse else (8, 16, 200))
        self._type = Type("Large", "struct", (INT,) * count) if is_struct else array(INT, count)
        used = sorted(self.rng.sample(range(count), 3)) if is_sparse else range(count)
        self._parts = [f".m{index}" if is_struct else f"[{index}]" for index in used]
        if is_struct:
            yield Statement(f"struct Large {{ {''.join(f'int m{index}; ' for index in range(count))}}};\n")
        yield Statement(f"{self._type} large;\n")
        first, second = self.rng.sample(self._parts, 2)
        yield Statement(f"void stir(inout {self._type} state, int by) {{\nstate{first} += state{second} * by;\n}}\n")
        yield Statement(f"int weigh(int part) {{\nreturn part * 3 + large{first};\n}}\n")
        for part in self.rng.sample(self._parts, 3):
            self.code.bind(f"large{part}", INT)

    def opening(self) -> Iterator[Node]:
        return (Node(f"large{part} = results[{number % 8}];\n") for number, part in enumerate(self._parts))

    def statements(self) -> list[Callable[[], Node]]:
        return [self._copy, self._read_each, self._read_each, lambda: self.statement("stir(large, $);")]

    def _copy(self) -> Node:
        copy, (first, second) = self.code.name("copy"), self.rng.sample(self._parts, 2)
        return self.statement(f"{self._type} {copy} = large;\n{copy}{first} = $;\n"
                              f"sum += {copy}{first} + 3 * {copy}{second};")

    def _read_each(self) -> Node:
        """All of them only once, and not in a loop, which bounds the cost."""
        parts = self._parts[:3]
        if self.code.repeats == 1 and not self._was_read:
            parts, self._was_read = self._parts, True
        return Statement("$" * len(parts), *(Statement(f"sum ^= weigh(large{part});\n") for part in parts))
