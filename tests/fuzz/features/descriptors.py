"""Arrays of descriptors. An index is the same in all invocations that make the access together, or is NonUniform."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from fuzz.features.feature import Feature
from fuzz.syntax import INT, Node, Statement, Type


class _DescriptorArray(Feature):
    needs_neighbours = True
    extensions = ("GL_EXT_nonuniform_qualifier", "GL_KHR_shader_subgroup_ballot")
    oldest_vulkan = 1
    count: int

    def _choose_length(self) -> str:
        self.count = self.rng.randint(2, 3)
        return f"[{self.count}]" if self.code.chance(0.7) else "[]"

    def _varying(self) -> str:
        return f"uint({self.rng.choice(('lane', 'lane + $'))}) % {self.count}u"

    def _index(self) -> str:
        given = next(each.name for each in self.code.variables() if each.name[0] == "u" and each.type == INT)
        return self.rng.choice((str(self.rng.randrange(self.count)), f"uint({given}) % {self.count}u",
                                f"nonuniformEXT({self._varying()})"))

    def _loop_to_uniform(self, access: Callable[[str], str]) -> str:
        """A loop in which each invocation makes one access, on a trip where all that do so have the same index."""
        wanted, index = self.code.name("wanted"), self.code.name("index")
        head = self.rng.choice((f"for (;;) {{\nuint {index} = subgroupBroadcastFirst({wanted});",
                                f"for (uint {index} = 0u; ; {index}++) {{",
                                f"for (uint {index} = 0u; {index} < {self.count}u; {index}++) {{"))
        body = f"if ({index} == {wanted}) {{\n{access(index)}\nbreak;\n}}"
        return f"uint {wanted} = {self._varying()};\n{head}\n{body}\n}}"


class BufferArray(_DescriptorArray):
    def declarations(self) -> Iterator[Node]:
        self._row = Type("Row", "struct", (INT, self.code.storable_type()))
        members = "".join(f"{each} m{index}; " for index, each in enumerate(self._row.parts))
        self._is_nested = self.code.chance(0.6)
        kind = self.rng.choice(("uniform", "uniform", "restrict readonly buffer", "buffer"))
        self._is_writable = kind == "buffer"
        yield Statement(f"struct Row {{ {members}}};\n")
        yield Statement(f"layout(binding = 16) {kind} Table {{ {'Row row; ' if self._is_nested else members}}} "
                        f"tables{self._choose_length()};\n")

    def statements(self) -> list[Callable[[], Node]]:
        return [*[self._waterfall, self._local_copies] * 2, self._copy_one] + [self._store] * self._is_writable

    def integers(self) -> list[Callable[[int], Node]]:
        return [lambda depth: self.integer(f"{self._place(self._index())}.m0", depth)]

    def _place(self, index: object) -> str:
        return f"tables[{index}]{'.row' * self._is_nested}"

    def _whole(self, index: object) -> str:
        return self._place(index) if self._is_nested else f"Row({self._place(index)}.m0, {self._place(index)}.m1)"

    def _waterfall(self) -> Node:
        copy = self.code.name("row")
        loop = self._loop_to_uniform(lambda index: f"{copy} = {self._whole(index)};")
        return self.statement(f"Row {copy};\n{loop}\n{self.show(copy, self._row)}")

    def _local_copies(self) -> Node:
        """A local array may have any index."""
        copies, rows = self.code.name("rows"), ", ".join(map(self._whole, range(self.count)))
        return self.statement(f"Row {copies}[{self.count}] = Row[{self.count}]({rows});\n"
                              + self.show(f"{copies}[{self._varying()}]", self._row))

    def _copy_one(self) -> Node:
        copy = self.code.name("row")
        return self.statement(f"Row {copy} = {self._whole(self._index())};\n"
                              f"if ($?) {{\n{self.show(copy, self._row)}\n}}")

    def _store(self) -> Node:
        place = f"{self._place(self._index())}.m0"
        return self.statement(self.rng.choice((f"{place} = $;", f"sum += atomicAdd({place}, $);")))


class TextureArray(_DescriptorArray):
    def declarations(self) -> Iterator[Node]:
        self._is_combined = self.code.chance(0.5)
        yield Statement(f"layout(binding = 24) uniform {'isampler2D' if self._is_combined else 'itexture2D'} "
                        f"maps{self._choose_length()};\nlayout(binding = 32) uniform sampler filtering;\n")
        yield Statement("int fetch(isampler2D map, int x) {\nreturn texelFetch(map, ivec2(x & 7, 1), 0).x;\n}\n")

    def statements(self) -> list[Callable[[], Node]]:
        return [self._waterfall, lambda: self.statement(f"sum ^= {self._sample(self._index())};")]

    def integers(self) -> list[Callable[[int], Node]]:
        return [lambda depth: self.integer(self._sample(self._index()), depth)]

    def _sample(self, index: str) -> str:
        image, is_uniform = f"maps[{index}]", "nonuniformEXT" not in index
        if not self._is_combined:
            image = f"{'' if is_uniform else 'nonuniformEXT'}(isampler2D({image}, filtering))"
        elif is_uniform and self.code.chance(0.3):
            return f"fetch({image}, $)"
        return f"textureLod({image}, vec2($ & 3, 0.5), 0.0).x"

    def _waterfall(self) -> Node:
        texel = self.code.name("texel")
        loop = self._loop_to_uniform(lambda index: f"{texel} = {self._sample(index)};")
        return self.statement(f"int {texel};\n{loop}\n{self.show(texel, INT)}")
