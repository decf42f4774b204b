"""Pairs of programs that differ in one observable way, and pairs that differ in none."""
import unittest

from oracle.snippets import compile_glsl
from oracle.verdict import Reference

COMPUTE = """
layout(binding = 0) buffer Data { int a, b; float x, y; volatile int port; };
layout(binding = 1, r32f) uniform image2D picture;
layout(constant_id = 0) const int N = 4;
shared int tile[4];
layout(binding = 2) readonly buffer Table { int value; } tables[3];
#define LANE int(gl_LocalInvocationIndex)
"""
FRAGMENT = """
layout(binding = 0) uniform sampler2D first;
layout(binding = 1) uniform sampler2D second;
layout(binding = 2) uniform sampler2D maps[2];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
"""
GEOMETRY = "layout(points) in; layout(points, max_vertices = 2) out; layout(location = 0) out int id;"
PASSTHROUGH = """#extension GL_NV_geometry_shader_passthrough : require
layout(points) in;
layout(location = 0, passthrough) in int id[];
"""
WATERFALL = "for (;;) { int i = subgroupBroadcastFirst(LANE); if (i == LANE) { b = tables[i].value; break; } }"
RAY = """#extension GL_EXT_ray_tracing : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadEXT int payload;
#define TRACE traceRayEXT(scene, 0u, 255u, 0u, 0u, 0u, vec3(0), 0.0, vec3(1), 9.0, 0);
"""
DECLARATIONS = {"comp": COMPUTE, "frag": FRAGMENT, "geom": GEOMETRY, "rgen": RAY}


def build(stage, body):
    return compile_glsl(stage, f"{DECLARATIONS[stage]}\nvoid main() {{ {body} }}")


class Behaviour(unittest.TestCase):
    def kinds_found(self, original, optimized):
        report = Reference(original).check(optimized)
        self.assertEqual(report.unjudged, [])
        return {finding.kind for finding in report.findings}

    def test_differences_are_found(self):
        for stage, before, after in (
            ("comp", "b = a / 2;", "b = a >> 1;"),
            ("comp", "y = x * 1.001;", "y = x;"),
            ("comp", "precise float t = (x + 1e6) - 1e6; y = t;", "y = x;"),
            ("comp", "b = N;", "b = 4;"),
            ("comp", "b = 7;", "int unset; b = unset;"),
            ("comp", "port = 1; port = 2;", "port = 2;"),
            ("comp", "int t = port; b = port;", "b = port;"),
            ("comp", "atomicAdd(a, 1); atomicAdd(a, 1);", "atomicAdd(a, 2);"),
            ("comp", "a = 9; barrier(); a = 8;", "barrier(); a = 8;"),
            ("comp", "tile[0] = 50; barrier(); b = tile[0];", "tile[0] = 50; barrier(); b = 50;"),
            ("comp", "tile[0] = 50; barrier(); b = tile[1];", "barrier(); b = tile[1];"),
            ("comp", "b = 0; if (LANE > 0) b = subgroupAdd(a);", "int all = subgroupAdd(a); b = LANE > 0 ? all : 0;"),
            ("comp", "for (int i = 0;; i++) if (i == LANE) { b = subgroupAdd(a); break; }", "b = subgroupAdd(a);"),
            ("comp", "b = subgroupBroadcastFirst(LANE);", "b = LANE;"),
            ("comp", "b = subgroupAdd(a);", "b = subgroupInclusiveAdd(a);"),
            ("comp", "imageStore(picture, ivec2(a, b), vec4(x));", "imageStore(picture, ivec2(b, a), vec4(x));"),
            ("comp", "imageStore(picture, ivec2(0), vec4(x)); y = imageLoad(picture, ivec2(a)).x;",
             "y = imageLoad(picture, ivec2(a)).x; imageStore(picture, ivec2(0), vec4(x));"),
            ("frag", "colour = texture(first, uv);", "colour = texture(second, uv);"),
            ("frag", "colour = texture(first, uv);", "colour = texture(first, uv.yx);"),
            ("frag", "colour = dFdx(uv).xyxy;", "colour = dFdy(uv).xyxy;"),
            ("frag", "colour = vec4(1); if (uv.x < 0.5) discard;", "colour = vec4(1);"),
            ("geom", "id = 1; EmitVertex(); id = 2; EmitVertex();", "id = 2; EmitVertex(); id = 2; EmitVertex();"),
            ("rgen", "payload = 5; TRACE", "TRACE payload = 5;"),
        ):
            with self.subTest(before=before, after=after):
                self.assertEqual(self.kinds_found(build(stage, before), build(stage, after)), {"behaviour"})

    def test_what_an_optimizer_may_do_is_accepted(self):
        for stage, before, after in (
            ("comp", "y = x / 3.0;", "y = x * 0.33333334;"),
            ("comp", "float t = (x + 1e4) - 1e4; y = t;", "y = x;"),
            ("comp", "int unset; b = unset;", "b = 7;"),
            ("comp", "precise float t = x * 3.0; y = t * 0.1 * 0.7;", "precise float t = x * 3.0; y = t * 0.07;"),
            ("comp", "for (int i = 0; i < 2; i++) if (i != LANE) b += subgroupAdd(i);",
             "if (0 != LANE) b += subgroupAdd(0); if (1 != LANE) b += subgroupAdd(1);"),
            ("comp", WATERFALL, "b = tables[nonuniformEXT(LANE)].value;"),
            ("comp", "b = (a & 1) == 0 ? tables[0].value : tables[1].value;", "b = tables[a & 1].value;"),
            ("comp", "a = a; b = 8; b = 9;", "b = 9;"),
            ("frag", "colour = textureOffset(first, uv, ivec2(0));", "colour = texture(first, uv);"),
            ("frag", "colour = uv.xyxy; discard;", "discard;"),
        ):
            with self.subTest(before=before, after=after):
                self.assertEqual(self.kinds_found(build(stage, before), build(stage, after)), set())

    def test_subtler_differences_have_kinds_of_their_own(self):
        for kind, stage, before, after in (
            ("divergent", "comp", WATERFALL, "b = tables[LANE].value;"),
            ("divergent", "comp", "b = tables[nonuniformEXT(LANE)].value;", "b = tables[LANE].value;"),
            ("divergent", "frag", "colour = uv.x < 0.5 ? textureLod(maps[1], uv, 0) : textureLod(maps[0], uv, 0);",
             "colour = textureLod(maps[int(uv.x < 0.5)], uv, 0);"),
            ("inexact", "comp", "precise float t = x * 0.1 * 0.7; y = t;", "y = x * 0.07;"),
            ("not finite", "comp", "y = 1.0 / ((float(a & 1) - 1.0) * 3.0 + 1e-9);",
             "y = 1.0 / (float(a & 1) * 3.0 - 3.0);"),
        ):
            with self.subTest(before=before, after=after):
                self.assertEqual(self.kinds_found(build(stage, before), build(stage, after)), {kind})

    def test_passthrough_inputs_are_emitted(self):
        original = compile_glsl("geom", PASSTHROUGH + "void main() { gl_Layer = 1; }")
        for changed in (PASSTHROUGH + "void main() { gl_Layer = 2; }",
                        PASSTHROUGH.replace("location = 0", "location = 1") + "void main() { gl_Layer = 1; }"):
            self.assertEqual(self.kinds_found(original, compile_glsl("geom", changed)), {"behaviour"})

    def test_a_descriptor_array_may_be_split_by_binding(self):
        def sampling(declaration, name):
            return compile_glsl("frag", f"{declaration} layout(location = 0) out vec4 colour;"
                                        f"void main() {{ colour = texture({name}, vec2(0.5)); }}")

        array = sampling("layout(binding = 4) uniform sampler2D maps[3];", "maps[2]")
        for binding, expected in ((6, set()), (5, {"behaviour"})):
            single = sampling(f"layout(binding = {binding}) uniform sampler2D map;", "map")
            self.assertEqual(self.kinds_found(array, single), expected)

    def test_what_cannot_be_judged_is_reported(self):
        for body, reason in (("while (a == a) b++;", "inconclusive: no end"),
                             ("int big[200000]; big[a] = 1;", "unsupported: a value of more than")):
            with self.subTest(body=body):
                module = build("comp", body)
                report = Reference(module).check(module)
                self.assertEqual(report.runs, 0)
                self.assertIn(reason, report.unjudged[0])
