"""Random GLSL programs: a stage, a few features, and statements that draw on them."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass

from fuzz.features import descriptors, floats, memory, stages
from fuzz.features.feature import Feature
from fuzz.statements import RESULTS, Statements
from fuzz.syntax import BOOL, FLOAT, INT, OTHER_WIDTHS, UINT, Node, Statement, Type, array, matrix, sequence, vector

STATEMENTS = 13
LARGEST_TYPE = 10  # in scalars

# How likely each is. A program has one stage, and any of the others.
STAGES: dict[type[stages.Stage], float] = {
    stages.Compute: 0.6, stages.Fragment: 0.25, stages.Geometry: 0.08, stages.Passthrough: 0.07}
FEATURES: dict[type[Feature], float] = {
    memory.SizedStorage: 0.15, memory.BufferReferences: 0.15, memory.SharedMemory: 0.25, memory.LargeGlobal: 0.05,
    descriptors.BufferArray: 0.2, descriptors.TextureArray: 0.08, stages.SubgroupOperations: 0.15,
    floats.InexactFloats: 0.25}


@dataclass(frozen=True)
class Program:
    tree: Node
    stage: str  # as the suffix of a file
    oldest_vulkan: int  # the minor version
    transformations: tuple[str, ...]  # those that its variant should have


def features_of(seed: int) -> tuple[type[stages.Stage], list[type[Feature]]]:
    rng = random.Random(f"features {seed}")
    stage, = rng.choices(list(STAGES), list(STAGES.values()))
    return stage, [kind for kind, share in FEATURES.items() if rng.random() < share and stage.suffix in kind.stages]


def generate(seed: int) -> Program:
    return _Generator(random.Random(f"program {seed}")).program(*features_of(seed))


class _Generator(Statements):
    def program(self, stage_kind: type[stages.Stage], kinds: list[type[Feature]]) -> Program:
        declarations = [*self._declare_types(), *self._declare_interface(), *self._declare_globals()]
        stage = stage_kind(self, has_neighbours=any(kind.needs_neighbours for kind in kinds))
        features = [stage, *(kind(self, stage.has_neighbours) for kind in kinds)]
        declarations += (node for feature in features for node in feature.declarations())
        self.extra_statements += (make for feature in features for make in feature.statements())
        self.extra_integers += (make for feature in features for make in feature.integers())
        required = [self.rng.choice(makers) for feature in features if (makers := feature.statements())]

        # What the features add comes out of the same budget, so that they make a program no dearer to judge.
        budget = max(STATEMENTS - 3 * len(required), STATEMENTS // 3)
        count = self.rng.randint(0, min(3, budget // 3))
        functions = [self.function(budget // (count + 2) + 1) for _ in range(count)]
        opening = [node for feature in features for node in feature.opening()]
        body = self.main_body(2 * budget // (count + 2), required)
        tree = Node(f"#version 460\n$$$void main(){stage.attributes} {{\n{'$' * len(opening)}$}}\n",
                    self._extensions(features), Node("$" * len(declarations), *declarations), sequence(functions),
                    *opening, body)
        return Program(tree, stage.suffix, max(feature.oldest_vulkan for feature in features),
                       tuple(name for feature in features for name in feature.transformations))

    def _extensions(self, features: list[Feature]) -> Node:
        names = ["GL_EXT_control_flow_attributes", *(name for feature in features for name in feature.extensions)]
        if any(each in OTHER_WIDTHS for each in self.types):
            names.append("GL_EXT_shader_explicit_arithmetic_types")
        return sequence([Statement(f"#extension {name} : require\n") for name in dict.fromkeys(names)])

    def _declare_types(self) -> Iterator[Node]:
        """Each program has only a few types, so that its variables and functions often fit together."""
        self.types += (vector(self.rng.choice((INT, INT, UINT)), self.rng.randint(2, 4))
                       for _ in range(self.rng.randint(0, 2)))
        if self.chance(0.3):
            count = self.rng.randint(2, 3)
            self.types += [FLOAT, vector(FLOAT, count), matrix(count)]
        if self.chance(0.2):
            self.types += [self.rng.choice(OTHER_WIDTHS)] * 2
        for _ in range(self.rng.randint(0, 4)):
            parts = tuple(self.rng.choice(self.types[-4:]) for _ in range(self.rng.randint(1, 3)))
            is_struct = self.chance(0.5)
            made = Type(self.name("S"), "struct", parts) if is_struct else array(parts[0], self.rng.randint(1, 4))
            if made.size <= LARGEST_TYPE:
                self.types.append(made)
                if is_struct:
                    yield Statement(f"struct {made} {{ {''.join(f'{t} m{i}; ' for i, t in enumerate(parts))}}};\n")

    def _declare_interface(self) -> Iterator[Node]:
        def members(prefix: str, types: list[Type], is_writable: bool) -> Node:
            return sequence([Statement(f"{each} {self.bind(self.name(prefix), each, is_writable)}; ")
                             for each in types])

        yield Statement(f"layout(std430, binding = 0) buffer Results {{ int sum; int results[{RESULTS}]; $}};\n",
                        members("b", [self.storable_type(), INT], True))
        block = self.rng.choice(("layout(binding = 1) uniform", "layout(push_constant) uniform",
                                 "layout(binding = 1) readonly buffer"))
        yield Statement(f"{block} Inputs {{ $}};\n", members("u", [self.storable_type(), INT, INT], False))

    def _declare_globals(self) -> Iterator[Node]:
        for spec_id in range(self.rng.choice((0, 0, 1, 2))):
            each = self.rng.choice((INT, UINT, BOOL))
            name = self.bind(self.name("SPEC"), each, False)
            yield Statement(f"layout(constant_id = {spec_id}) const {each} {name} = {self.constant(each)};\n")
        for _ in range(self.rng.randint(0, 3)):
            each, is_writable = self.any_type(), self.chance(0.75)
            name = self.bind(self.name("g"), each, is_writable)
            yield Statement(f"{'' if is_writable else 'const '}{each} {name} = {self.constant(each)};\n")
