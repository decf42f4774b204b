"""The stages, and operations between invocations. Each stage binds `lane`, an int that differs between invocations."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from fuzz.features.feature import Feature
from fuzz.statements import Statements
from fuzz.syntax import INT, UINT, Node, Statement, vector
from support import tools

SUBGROUP_FORMS = (
    "subgroupAdd($)", "subgroupAdd(1)", "subgroupMin($)", "subgroupXor($)", "subgroupInclusiveAdd($)",
    "subgroupMax(ivec2($, $)).y", "subgroupBroadcastFirst($)", "subgroupBroadcastFirst(ivec2($, lane)).x",
    "int(subgroupBallot($?).x)", "int(subgroupBallotBitCount(subgroupBallot(true)))", "int(subgroupElect())",
    "int(subgroupAny($?))", "int(subgroupAllEqual($))")
DERIVATIVE_FORMS = ("texture(picture, uv).x", "texture(picture, uv * float($ & 3)).y", "textureLod(picture, uv, 0.0).x",
                    "int(dFdx(uv.x) > 0.5)", "int(fwidth(vec2($ & 7, uv.y)).x > 0.5)")
INTERFACE_TYPES = (INT, UINT, vector(INT, 2), vector(INT, 3))


class Stage(Feature):
    suffix: str
    attributes = ""  # of main

    def __init__(self, code: Statements, has_neighbours: bool) -> None:
        super().__init__(code, has_neighbours or self.suffix != "comp")
        if has_neighbours and code.chance(0.5) and tools.version("glslang") >= (14, 1):
            self.attributes = " [[maximally_reconverges]]"
            self.extensions += ("GL_EXT_maximal_reconvergence",)

    def define_lane(self, value: str) -> Node:
        return Node(f"#define {self.code.bind('lane', INT, is_writable=False)} {value}\n")


class Compute(Stage):
    suffix = "comp"

    def declarations(self) -> Iterator[Node]:
        yield Node(f"layout(local_size_x = {4 if self.has_neighbours else 1}) in;\n")
        if self.has_neighbours:
            yield self.define_lane("int(gl_LocalInvocationIndex)")


class Fragment(Stage):
    suffix = "frag"
    extensions = ("GL_EXT_demote_to_helper_invocation", "GL_EXT_terminate_invocation")

    def declarations(self) -> Iterator[Node]:
        self._outputs = {self.code.name("o"): self.rng.choice(INTERFACE_TYPES) for _ in range(self.rng.randint(1, 2))}
        given = self.rng.choice(INTERFACE_TYPES)
        yield Statement(f"layout(location = 0) flat in int {self.code.bind('lane', INT, is_writable=False)};\n")
        yield Statement(f"layout(location = 1) flat in {given} {self.code.bind('given', given, is_writable=False)};\n")
        yield Statement("layout(location = 2) in vec2 uv;\nlayout(binding = 2) uniform isampler2D picture;\n")
        for location, (name, each) in enumerate(self._outputs.items()):
            yield Node(f"layout(location = {location}) out {each} {self.code.bind(name, each)};\n")

    def opening(self) -> Iterator[Node]:
        return (Node(f"{name} = {self.code.constant(each)};\n") for name, each in self._outputs.items())

    def statements(self) -> list[Callable[[], Node]]:
        ending = self.rng.choice(("discard", "terminateInvocation", "demote"))
        return [lambda: self.statement(f"if (($ & 3) == 3) {{\n{ending};\n}}"),
                lambda: self.statement(f"sum ^= {self.rng.choice(DERIVATIVE_FORMS)};")]

    def integers(self) -> list[Callable[[int], Node]]:
        return [lambda depth: self.integer(self.rng.choice(DERIVATIVE_FORMS), depth)]


class Geometry(Stage):
    """Its outputs are not bound, since each vertex leaves them undefined."""

    suffix = "geom"

    def declarations(self) -> Iterator[Node]:
        given = self.rng.choice(INTERFACE_TYPES)
        yield Node("layout(triangles) in;\nlayout(line_strip, max_vertices = 128) out;\n")
        yield Statement(f"layout(location = 0) in {given} given[];\n")
        yield Statement("layout(location = 0) flat out int tag;\n")
        yield self.define_lane("gl_PrimitiveIDIn")
        self.code.bind(f"given[{self.rng.randrange(3)}]", given, is_writable=False)

    def statements(self) -> list[Callable[[], Node]]:
        # The same value must be stored again for each vertex.
        forms = ("tag = $;\nEmitVertex();", "tag = 1;\nEmitVertex();\ntag = 1;\nEmitVertex();\nEndPrimitive();",
                 "gl_Position = gl_in[uint($) % 3u].gl_Position;\ntag = lane;\nEmitVertex();")
        return [lambda: self.statement(self.rng.choice(forms))]


class Passthrough(Stage):
    """A geometry shader that emits its inputs, whether or not it reads them."""

    suffix = "geom"
    extensions = ("GL_NV_geometry_shader_passthrough",)

    def declarations(self) -> Iterator[Node]:
        yield Node("layout(triangles) in;\n")
        yield Statement("layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];\n")
        yield self.define_lane("gl_PrimitiveIDIn")
        for location in range(self.rng.randint(1, 2)):
            name, given = self.code.name("given"), self.rng.choice(INTERFACE_TYPES)
            yield Statement(f"layout(location = {location}, passthrough) in {given} {name}[];\n")
            if self.code.chance(0.5):
                self.code.bind(f"{name}[{self.rng.randrange(3)}]", given, is_writable=False)

    def statements(self) -> list[Callable[[], Node]]:
        return [lambda: self.statement("gl_Layer = $ & 3;")]


class SubgroupOperations(Feature):
    needs_neighbours = True
    extensions = tuple(f"GL_KHR_shader_subgroup_{name}" for name in ("arithmetic", "ballot", "vote"))
    oldest_vulkan = 1

    def statements(self) -> list[Callable[[], Node]]:
        return [self._in_a_branch, self._in_turns]

    def integers(self) -> list[Callable[[int], Node]]:
        return [lambda depth: self.integer(self.rng.choice(SUBGROUP_FORMS), depth)]

    def _in_a_branch(self) -> Node:
        """The same operation twice, which different invocations reach."""
        operation = self.rng.choice(SUBGROUP_FORMS).replace("$?", "lane > 0").replace("$", "lane")
        return self.statement(f"sum += {operation};\nif (((lane + $) & 1) == 0) {{\nsum ^= {operation};\n}}")

    def _in_turns(self) -> Node:
        """Invocations leave the loop on different trips, and do their work on the way out."""
        key = self.code.name("key")
        turn = self.rng.choice((f"subgroupBroadcastFirst({key}) == {key}", "subgroupElect()"))
        return Statement(f"int {key} = lane + $;\nfor (;;) {{\nif ({turn}) {{\n$$break;\n}}\n}}\n",
                         self.code.value(INT, 1), self.statement(f"sum += {self.rng.choice(SUBGROUP_FORMS)};"),
                         self.code.straight_block())
