#!/usr/bin/env python3
"""Print a GLSL 450 compute shader whose size after full inlining is linear in N.

Each family grows one thing that an optimizer can be slow at. The arithmetic is all
integer (colours are 8-bit fixed point), so every correct compilation writes the same
bits. The shader reads the first 1024 words of set 0, binding 0; invocation i writes
word i of binding 1. The same arguments always give the same text.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator, Sequence
from random import Random

Text = Iterator[str]  # pieces of the shader, each one or more whole lines

GROUP = 8  # calls made by one function of a call tree
LONGEST_CHAIN = 500  # arms of one else-if chain; SPIR-V lets constructs nest 1,023 deep
DEEPEST_NEST = 1000

PRELUDE = """\
#version 450
layout(local_size_x = 16) in;
layout(std430, set = 0, binding = 0) readonly buffer Input { uint src[]; };
layout(std430, set = 0, binding = 1) buffer Output { uint dst[]; };

uint fetch(uint offset) {
    return src[(gl_GlobalInvocationID.x + offset) & 1023u];
}
"""


def call_tree(names: Sequence[str], parameters: str, arguments: str) -> Text:
    """Defines runAll(), which calls each of `names` once, in order, through a tree."""
    level = 0
    while True:
        groups = [names[start:start + GROUP] for start in range(0, len(names), GROUP)]
        names = [f"group{level}_{i}" for i in range(len(groups))] if len(groups) > 1 else ["runAll"]
        for name, callees in zip(names, groups):
            yield f"void {name}({parameters}) {{"
            yield from (f"    {callee}({arguments});" for callee in callees)
            yield "}\n"
        if len(groups) == 1:
            return
        level += 1


def calls(n: int, rng: Random) -> Text:
    """N material layers that share shading functions with struct parameters."""
    yield """\
struct Surface { uvec3 normal; uvec3 view; uint uv; };
struct Material { uvec3 albedo; uint roughness; uint metallic; uint opacity; };
struct Shading { uvec3 diffuse; uvec3 specular; };

uvec3 unpackColor(uint texel) {
    return uvec3(texel, texel >> 8, texel >> 16) & 255u;
}

uint cosine(uvec3 a, uvec3 b) {
    uvec3 product = a * b;
    return min((product.x + product.y + product.z) >> 9, 255u);
}

uvec3 blend(uvec3 under, uvec3 over, uint alpha) {
    return (under * (256u - alpha) + over * alpha) >> 8;
}

Material sampleMaterial(Surface surface, uint slot) {
    uint texel = fetch(surface.uv + slot);
    Material material;
    material.albedo = unpackColor(texel);
    material.roughness = texel >> 24;
    material.metallic = (texel >> 4) & 255u;
    material.opacity = (texel >> 12) & 63u;
    return material;
}

uvec3 lambert(Surface surface, Material material, uvec3 light) {
    return (material.albedo * cosine(surface.normal, light)) >> 8;
}

uvec3 glossy(Surface surface, Material material, uvec3 light) {
    uint peak = cosine(surface.normal, (surface.view + light) >> 1);
    uvec3 tint = blend(uvec3(10u), material.albedo, material.metallic);
    return (tint * peak * (255u - material.roughness)) >> 16;
}

uvec3 sheen(Surface surface, Material material, uvec3 light) {
    uint rim = 255u - cosine(surface.normal, surface.view);
    return (light * rim * material.roughness) >> 16;
}
"""
    for i in range(n):
        lobe, channel = rng.choice([("lambert", "diffuse"), ("glossy", "specular"), ("sheen", "specular")])
        light = ", ".join(f"{rng.randrange(256)}u" for _ in range(3))
        yield f"""\
void layer{i}(Surface surface, inout Shading shading) {{
    Material material = sampleMaterial(surface, {rng.randrange(1024)}u);
    if (material.opacity > {rng.randrange(24)}u) {{
        uvec3 color = {lobe}(surface, material, uvec3({light}));
        shading.{channel} += (color * material.opacity) >> 6;
    }}
}}
"""
    yield from call_tree([f"layer{i}" for i in range(n)], "Surface surface, inout Shading shading", "surface, shading")
    yield """\
void main() {
    Surface surface = Surface(unpackColor(fetch(0u)), unpackColor(fetch(64u)), fetch(128u));
    Shading shading = Shading(uvec3(0u), uvec3(0u));
    runAll(surface, shading);
    uvec3 color = shading.diffuse + shading.specular;
    dst[gl_GlobalInvocationID.x] = color.r + (color.g << 10) + (color.b << 20);
}"""


def structs(n: int, rng: Random) -> Text:
    """A nested simulation state of 49 scalars, passed inout through N calls."""
    yield """\
struct Motion { uvec3 position; uvec3 velocity; };
struct Body { Motion motion; uint mass; uint flags; };
struct Contact { uvec3 normal; uint depth; };
struct Statistics { uint steps; uint collisions; uint energy; };
struct State { Body bodies[4]; Contact contacts[2]; Motion camera; Statistics statistics; };

Body loadBody(uint base) {
    uint word = fetch(base);
    Motion motion = Motion(uvec3(word, word >> 7, word >> 14), uvec3(word >> 3, word >> 9, word >> 21));
    return Body(motion, word & 15u, word >> 28);
}
"""
    for i in range(n):
        a, b = (f"state.bodies[{body}]" for body in rng.sample(range(4), 2))
        contact, axis, shift = f"state.contacts[{rng.randrange(2)}]", rng.choice("xyz"), rng.randint(1, 6)
        integrate = f"""\
    {a}.motion.position += {a}.motion.velocity >> {shift};
    {b}.motion.velocity.{axis} -= {contact}.depth * {b}.mass;
    state.statistics.steps++;"""
        collide = f"""\
    uvec3 gap = {a}.motion.position - {b}.motion.position;
    if ((gap.{axis} & 255u) < {rng.randrange(64, 192)}u) {{
        {contact} = Contact(gap + {contact}.normal, gap.{axis} >> {shift});
        state.statistics.collisions++;
    }}"""
        follow = f"""\
    state.statistics.energy += state.camera.velocity.{axis} * {a}.mass;
    state.camera = {a}.motion;
    {b}.motion.velocity ^= {contact}.normal >> {shift};"""
        yield f"void update{i}(inout State state) {{\n{(integrate, collide, follow)[i % 3]}\n}}\n"
    yield """\
void main() {
    State state;
    state.bodies = Body[4](loadBody(0u), loadBody(64u), loadBody(128u), loadBody(192u));
    state.contacts = Contact[2](Contact(uvec3(1u), 0u), Contact(uvec3(2u), 0u));
    state.camera = state.bodies[0].motion;
    state.statistics = Statistics(0u, 0u, 0u);"""
    yield from (f"    update{i}(state);" for i in range(n))
    yield "    uvec3 sum = uvec3(state.statistics.steps, state.statistics.collisions, state.statistics.energy);"
    yield from (f"    sum = sum * 31u + state.bodies[{body}].motion.position;" for body in range(4))
    yield "    dst[gl_GlobalInvocationID.x] = sum.x + 3u * sum.y + 5u * sum.z;\n}"


def write_checksum(values: Sequence[str]) -> Text:
    """Ends main(), keeping all of `values` live."""
    yield "    uint checksum = 0u;"
    yield from (f"    checksum = checksum * 31u + {value};" for value in values)
    yield "    dst[gl_GlobalInvocationID.x] = checksum;\n}"


def branches(n: int, rng: Random) -> Text:
    """One function with N if/else diamonds over 64 locals."""
    names = [f"feature{i}" for i in range(64)]
    yield "void main() {"
    yield from (f"    uint {name} = src[gl_GlobalInvocationID.x + {i}u];" for i, name in enumerate(names))
    for _ in range(n):
        test, a, b, c, d = rng.sample(names, 5)
        yield f"""\
    if (({test} & 255u) < {rng.randrange(32, 224)}u) {{
        {a} += {b} >> {rng.randint(1, 8)};
        {c} ^= {a};
    }} else {{
        {a} -= {d} * {rng.randrange(3, 64, 2)}u;
        {b} += {test};
    }}"""
    yield from write_checksum(names)


def locals_(n: int, rng: Random) -> Text:
    """N filter taps, all live across a loop nest and then a second loop."""
    taps = [f"tap{i}" for i in range(n)]
    yield "void main() {\n    uint word = fetch(0u);"
    yield from (f"    uint {tap} = word * {rng.randrange(3, 1 << 16, 2)}u;" for tap in taps)
    yield """\
    for (uint row = 0u; row <= (word & 3u); row++) {
        for (uint column = 0u; column <= (word >> 30); column++) {
            uint texel = fetch(row * 32u + column);"""
    yield from (f"            {tap} += texel ^ {taps[i - 1]} >> 3;" for i, tap in enumerate(taps))
    yield "        }\n    }\n    for (uint pass = 0u; pass <= (word & 1u); pass++) {"
    yield from (f"        {tap} -= {rng.choice(taps)} >> {rng.randint(1, 8)};" for tap in taps[::2])
    yield "    }"
    yield from write_checksum(taps)


def returns(n: int, rng: Random) -> Text:
    """N search functions that return early from inside loops."""
    for i in range(n):
        probe = f"""\
    for (uint probe = 0u; probe <= (key & 3u); probe++) {{
        uint entry = src[(key + probe * {rng.randrange(1, 64, 2)}u) & 1023u];
        if ((entry & 7u) == 0u) {{
            return {rng.randrange(1000)}u;
        }}
        if ((entry >> 30) == (key >> 30)) {{
            return entry + probe;
        }}
    }}"""
        scan = f"""\
    for (uint y = 0u; y <= (key & 1u); y++) {{
        for (uint x = 0u; x <= (key >> 31); x++) {{
            uint cell = src[(key + y * 32u + x) & 1023u];
            if ((cell & 255u) < {rng.randrange(32, 128)}u) {{
                return cell ^ key;
            }}
        }}
    }}"""
        yield f"uint find{i}(uint key) {{\n{(probe, scan)[i % 2]}\n    return key >> {rng.randint(1, 8)};\n}}\n"
    yield "void main() {\n    uint key = fetch(0u);"
    yield from (f"    key = key * 33u + find{i}(key);" for i in range(n))
    yield "    dst[gl_GlobalInvocationID.x] = key;\n}"


def switch(n: int, rng: Random) -> Text:
    """A bytecode interpreter with N opcodes and 8 registers."""
    registers = [f"r{i}" for i in range(8)]
    yield "void main() {"
    yield from (f"    uint {name} = fetch({64 * i}u);" for i, name in enumerate(registers))
    yield f"""\
    uint pc = 0u;
    for (uint fuel = 256u; fuel > 0u; fuel--) {{
        uint instruction = fetch(pc++);
        uint operand = instruction >> 20;
        switch (instruction % {n}u) {{"""
    for opcode in range(n):
        a, b, c = rng.sample(registers, 3)
        constant = f"{rng.randrange(3, 1 << 12, 2)}u"
        bodies = [
            [f"{a} += {b} * {constant};", "break;"],
            [f"{a} ^= ({b} >> {rng.randint(1, 31)}) + operand;", "break;"],
            [f"{a} -= src[({b} + {constant}) & 1023u];", f"{c} += operand;", "break;"],
            [f"if ({a} < {b}) {{", f"    pc += operand ^ {constant};", "    continue;", "}", f"{c}++;", "break;"],
            [f"{a} += min({b}, {c}) ^ {constant};"],  # falls through
        ]
        yield f"        case {opcode}u:"
        yield from (f"            {line}" for line in bodies[opcode % len(bodies)])
    yield "        }\n    }"
    yield from write_checksum(registers)


def array(n: int, rng: Random) -> Text:
    """An unrolled prefix scan and butterfly pass over a local array of N elements."""
    yield f"void main() {{\n    uint lane = gl_GlobalInvocationID.x;\n    uint tile[{n}];"
    yield from (f"    tile[{i}] = src[lane + {i % 512}u] ^ {rng.randrange(1 << 16)}u;" for i in range(n))
    yield from (f"    tile[{i}] += tile[{i - 1}] >> 1;" for i in range(1, n))
    yield "    if ((tile[0] & 1u) != 0u) {"
    yield from (f"        tile[{i}] -= tile[{n - 1 - i}];" for i in range(n // 2))
    yield "    }"
    yield from write_checksum([f"tile[{i}]" for i in range(n)])


def scopes(n: int, rng: Random) -> Text:
    """N short-lived locals whose paths meet: in cases, before early breaks, and in else-if chains."""
    def local(name: str) -> str:
        return f"uint {name} = fetch({rng.randrange(1024)}u) * key;"

    yield "void main() {\n    uint key = fetch(0u), sum = 0u;\n    for (uint trip = 0u; trip <= (key & 1u); trip++) {"
    yield f"        switch ((key + trip) % {n}u) {{"
    yield from (f"        case {i}u: {{ {local('t')} sum += t * t; break; }}" for i in range(n // 3))
    yield "        }"
    for i in range(n // 3):
        is_last = i % LONGEST_CHAIN == LONGEST_CHAIN - 1 or i == n // 3 - 1
        yield f"        if (key == {i}u) {{ {local('t')} sum ^= t * t; }}{'' if is_last else ' else'}"
    yield from (f"        {local(f't{i}')} if (t{i} == sum) break;" for i in range(n // 3))
    yield "        sum++;\n    }"
    yield from write_checksum(["sum"])


def each(n: int, template: str) -> Text:
    """`template` N times, with the count in place of each @."""
    return (template.replace("@", str(i)) for i in range(n))


def main_of(*statements: str) -> Text:
    """A main() whose statements update `sum`."""
    yield "void main() {\n    uint sum = fetch(0u);"
    yield from (f"    {statement}" for statement in statements)
    yield "    dst[gl_GlobalInvocationID.x] = sum;\n}"


def global_struct(n: int, rng: Random) -> Text:
    """A global struct of N members, and N helpers that each read one."""
    yield from ("struct State {", *each(n, "    uint m@;"), "};\nState state;")
    yield from each(n, "uint read@(uint k) {\n    return state.m@ * k;\n}")
    yield from main_of(*each(n, "state.m@ = src[@ & 1023];"), *each(n, "sum = sum * 3u + read@(sum);"))


def global_array(n: int, rng: Random) -> Text:
    """A global array of N elements, and N calls that each read one."""
    yield f"uint table[{n}];"
    yield "uint read(int i) {\n    if (table[i] > 3u)\n        return table[i];\n    return fetch(i);\n}"
    yield from main_of(*each(n, "table[@] = src[@ & 1023];"), *each(n, "sum = sum * 3u + read(@);"))


def inout_struct(n: int, rng: Random) -> Text:
    """A struct of N members, passed to N helpers that each change one."""
    yield from ("struct State {", *each(n, "    uint m@;"), "};")
    yield from each(n, "void step@(inout State s) {\n    s.m@ += s.m0 * 3u;\n}")
    yield from main_of("State state;", *each(n, "state.m@ = src[@ & 1023];"), *each(n, "step@(state);"),
                       *each(n, "sum ^= state.m@;"))


def nested_ifs(n: int, rng: Random) -> Text:
    """N nested ifs that each assign one outer variable. A new nest starts after every 1,000."""
    ifs = list(each(n, "if (src[@ & 1023] > sum) {\n    v@ = sum * 3u + src[@ + 1 & 1023];\n    sum ^= v@;"))
    nests = [ifs[start:start + DEEPEST_NEST] for start in range(0, n, DEEPEST_NEST)]
    yield from main_of(*each(n, "uint v@ = src[@ & 1023];"),
                       *("\n    ".join([*nest, "}" * len(nest)]) for nest in nests))


def sparse_array(n: int, rng: Random) -> Text:
    """A copied array of N elements, of which two are used. Nothing need grow."""
    yield from main_of(f"uint x[{n + 6}];", "x[3] = src[0];", f"uint y[{n + 6}] = x;", "y[5] = src[1];",
                       "sum += y[3] + y[5];")


FAMILIES: dict[str, Callable[[int, Random], Text]] = {
    "calls": calls,
    "structs": structs,
    "branches": branches,
    "locals": locals_,
    "returns": returns,
    "switch": switch,
    "array": array,
    "scopes": scopes,
    "global-struct": global_struct,
    "global-array": global_array,
    "inout-struct": inout_struct,
    "nested-ifs": nested_ifs,
    "sparse-array": sparse_array,
}
FIXED_SIZE = {"sparse-array"}  # these are no longer for a larger N, and so are never slow enough to time


def shader_text(family: str, n: int) -> str:
    return "\n".join([f"// scale {family} {n}", PRELUDE, *FAMILIES[family](n, Random(0)), ""])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="families:\n" + "\n".join(f"  {name:15}{family.__doc__}" for name, family in FAMILIES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("family", metavar="FAMILY", choices=FAMILIES)
    parser.add_argument("n", metavar="N", type=int)
    arguments = parser.parse_args()
    if arguments.n < 1:
        parser.error("N must be positive")
    print(shader_text(arguments.family, arguments.n), end="")


if __name__ == "__main__":
    main()
