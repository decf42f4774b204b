"""What `spvopt reflect` says, and what the layout hash follows."""

import json

from cli.command import CommandTest
from reflection import peer
from support import samples, shader, spvopt, tools
from support.daemon import optimize_request, request
from support.shader import compile_text

FRAGMENT = """#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
layout(constant_id = 3) const int LIGHTS = 4;
layout(constant_id = 1) const float GAIN = -1.5;
layout(constant_id = 2) const bool FOG = false;
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { Node next; vec4 value; };
struct Light { vec3 place; mat3x4 frame; };
layout(set = 0, binding = 0, std140) uniform Scene {
    mat4 view; Light sun[2][3]; Node nodes[2]; float w[LIGHTS];
} scene;
layout(set = 0, binding = 1) readonly buffer Sums { int count; vec4 sums[]; };
layout(set = 1, binding = 0) uniform sampler2D maps[LIGHTS * 2];
layout(set = 1, binding = 3, rgba8) uniform writeonly image2D target;
layout(push_constant) uniform Push { vec4 tint; vec4 fog; } push;
layout(location = 0) in vec2 uv;
layout(location = 1) in float spare;
layout(location = 0) out vec4 colour;
void main()
{
    colour = push.tint * GAIN + scene.nodes[0].next.value + uv.x;
    if (FOG)
        colour += texture(maps[1], uv);
}
"""
COMPUTE = "#version 460\nlayout(local_size_x_id = 5, local_size_y = 4) in;\nvoid main() {}\n"

# An edit, whether it changes the hash, and what a subscriber is told.
EDITS = [
    ("uv.x;", "uv.y * 2;", False, None),
    ("Light ", "Lamp ", False, None),
    ("spare", "extra", False, "`spare` renamed to `extra`"),
    ("uv.x;", "uv.x + count;", False, "binding 0.1 now used"),
    ("readonly ", "", False, "binding 0.1 is no longer readonly"),
    ("-1.5", "2", False, "default of spec constant 1 changed from -1.5 to 2"),
    ("vec4 tint; vec4 fog;", "vec4 fog; vec4 tint;", False, "`fog` moved from 16 to 0; `tint` moved from 0 to 16"),
    ("vec4 tint; vec4 fog;", "layout(offset = 16) vec4 fog; layout(offset = 0) vec4 tint;", False, None),
    ("vec4 tint; vec4 fog;", "layout(offset = 16) vec4 tint;", True, "`fog` removed; `tint` moved from 0 to 16"),
    ("void main", "layout(binding = 7) uniform sampler s;\nvoid main", True, "binding 0.7 added"),
    ("set = 1, binding = 3", "set = 2, binding = 3", True, "`target` moved from binding 1.3 to binding 2.3"),
    ("binding = 3", "binding = 4", True, "`target` moved from binding 1.3 to binding 1.4"),
    ("rgba8", "r32f", True, "format of binding 1.3 changed from rgba8 to r32f"),
    ("image2D", "image2DArray", True, "binding 1.3 changed from image2D to image2DArray"),
    ("image2D", "imageBuffer", True, "descriptor_type of binding 1.3 changed from storage_image to "
     "storage_texel_buffer; binding 1.3 changed from image2D to imageBuffer"),
    ("LIGHTS * 2", "8", True, "binding 1.0 changed from sampler2D[8 by default] to sampler2D[8]"),
    ("LIGHTS * 2", "LIGHTS + 4", True, "the layout changed"),
    ("int count", "uint count", True, "`count` changed from int to uint in binding 0.1"),
    ("mat4 view", "layout(row_major) mat4 view", True, "`view` is now row_major in binding 0.0"),
    ("std140", "std430", True, "array_stride of `nodes` changed from 16 to 8 in binding 0.0; "
     "`w` moved from 480 to 464 in binding 0.0; array_stride of `w` changed from 16 to 4 in binding 0.0"),
    ("vec3 place", "vec4 place", True, "`place` changed from vec3 to vec4 in `sun` in binding 0.0"),
    ("vec4 value;", "vec4 value; int id;", True, "`id` added at 32 in `nodes` in binding 0.0"),
    ("location = 1", "location = 2", True, "`spare` moved from input 1 to input 2"),
    ("float spare", "vec2 spare", True, "input 1 changed from float to vec2"),
    ("location = 0) out", "location = 1) out", True, "`colour` moved from output 0 to output 1"),
    ("constant_id = 1", "constant_id = 9", True, "`GAIN` moved from spec constant 1 to spec constant 9"),
    ("float GAIN = -1.5", "int GAIN = -1", True,
     "default of spec constant 1 changed from -1.5 to -1; spec constant 1 changed from float to int"),
]

ASSEMBLY = """
OpCapability Shader
OpCapability PhysicalStorageBufferAddresses
OpMemoryModel PhysicalStorageBuffer64 GLSL450
OpEntryPoint GLCompute %main "main" {interface}
OpExecutionMode %main LocalSize 1 1 1
{annotations}
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%one = OpConstant %uint 1
%two = OpConstant %uint 2
{globals}
%main = OpFunction %void None %signature
%entry = OpLabel
{code}
OpReturn
OpFunctionEnd
"""


def assemble(annotations, declarations, interface="", code=""):
    return compile_text("a.spvasm", ASSEMBLY.format(interface=interface, annotations=annotations, globals=declarations,
                                                    code=code))


def by_name(items):
    return {item["name"]: item for item in items}


class ReflectionTest(CommandTest):
    def reflect(self, module, *flags):
        return json.loads(self.spvopt("reflect", *flags, "-", stdin=module).stdout)


class Contents(ReflectionTest):
    def test_a_stripped_output_has_its_names_and_what_was_removed(self):
        self.write("in.spv", compile_text("a.frag", FRAGMENT))
        [result] = self.spvopt_json("-O", "--debug-info=strip", "--reflection", "in.spv", "-o", "out.spv")
        reflection = result["reflection"]
        self.assertEqual(reflection["images"], [{
            "name": "target", "type": "image2D", "set": 1, "binding": 3, "writeonly": True, "format": "rgba8",
            "descriptor_type": "storage_image", "used": False}])
        self.assertEqual([(item["name"], item["used"]) for item in reflection["inputs"]],
                         [("uv", True), ("spare", False)])
        [scene] = reflection["ubos"]
        self.assertEqual((scene["name"], scene["instance_name"], scene["block_size"]), ("Scene", "scene", 544))
        members = by_name(reflection["types"][scene["type"]]["members"])
        self.assertEqual([members["sun"][key] for key in ("offset", "array", "array_strides")], [64, [3, 2], [64, 192]])
        self.assertEqual([members["w"][key] for key in ("array", "array_size_is_literal", "array_default")],
                         [[3], [False], [4]])
        self.assertEqual([(item["name"], item["id"], item["default_value"])
                          for item in reflection["specialization_constants"]],
                         [("GAIN", 1, -1.5), ("FOG", 2, False), ("LIGHTS", 3, 4)])
        self.assertEqual(result["layoutHash"], reflection["layoutHash"])
        self.assertNotIn("images", self.reflect(self.read("out.spv")))

    def test_it_describes_the_specialized_module(self):
        module = compile_text("a.frag", FRAGMENT)
        reflection = self.reflect(module, "-O", "--specialize=LIGHTS=3,FOG=false")
        self.assertEqual(reflection, self.reflect(module, "-O", "--specialize=3=3,2=false"))
        [maps] = reflection["textures"]
        self.assertEqual((maps["array"], maps["array_size_is_literal"], maps["used"]), ([6], [True], False))
        self.assertEqual(list(by_name(reflection["specialization_constants"])), ["GAIN"])
        self.assertEqual(self.reflect(module, "--spec-defaults=LIGHTS=5")["textures"][0]["array_default"], [10])

    def test_a_name_that_no_spec_constant_has(self):
        module = compile_text("a.frag", FRAGMENT)
        for given, cause in [(module, b"named LIGHT; did you mean LIGHTS?"),
                             (spvopt.strip(module), b"named LIGHT, nor any other that has a name")]:
            self.assertIn(cause, self.spvopt("reflect", "--specialize=LIGHT=3", "-", stdin=given).stderr)

    def test_a_workgroup_size_in_each_form(self):
        for target in ("vulkan1.2", "vulkan1.3"):
            module = compile_text("a.comp", COMPUTE, "--target-env", target)
            [entry] = self.reflect(module)["entryPoints"]
            self.assertEqual(list(entry.values()), ["main", "comp", [5, 4, 1], [True, False, False], [1, 4, 1]])
            self.assertEqual(self.reflect(module, "--specialize=5=64")["entryPoints"][0]["workgroup_size"], [64, 4, 1])

    def test_legalized_resources_are_the_same_whichever_are_used(self):
        annotations = """OpName %group "group"\nOpMemberName %Group 0 "one"\nOpMemberName %Group 1 "pair"
            OpName %grid "grid"\nOpDecorate %group DescriptorSet 0\nOpDecorate %group Binding 4
            OpDecorate %grid DescriptorSet 1\nOpDecorate %grid Binding 0"""
        declarations = """%float = OpTypeFloat 32\n%image = OpTypeImage %float 2D 0 0 0 2 R32f
            %pair = OpTypeArray %image %two\n%pairs = OpTypeArray %pair %two\n%Group = OpTypeStruct %image %pair
            %Groups = OpTypeArray %Group %two\n%to_image = OpTypePointer UniformConstant %image
            %to_groups = OpTypePointer UniformConstant %Groups\n%to_pairs = OpTypePointer UniformConstant %pairs
            %group = OpVariable %to_groups UniformConstant\n%grid = OpVariable %to_pairs UniformConstant
            %uvec2 = OpTypeVector %uint 2\n%at = OpConstantNull %uvec2\n%texel = OpConstantNull %float"""
        code = """%a = OpAccessChain %to_image %group %one %one %one\n%b = OpAccessChain %to_image %grid %one %one
            %c = OpLoad %image %a\n%d = OpLoad %image %b\nOpImageWrite %c %at %texel\nOpImageWrite %d %at %texel"""
        used, unused = (self.reflect(assemble(annotations, declarations, "%group %grid", body), "--legalize-hlsl")
                        for body in (code, ""))
        for reflection, is_used in ((used, True), (unused, False)):
            self.assertEqual([(item["name"], item["binding"], item.get("array"), item["used"])
                              for item in reflection["images"]],
                             [("group[0].one", 4, None, False), ("group[0].pair", 5, [2], False),
                              ("group[1].one", 7, None, False), ("group[1].pair", 8, [2], is_used),
                              ("grid", 0, [4], is_used)])
        self.assertEqual(used["layoutHash"], unused["layoutHash"])

    def test_a_converted_resource_is_listed_once(self):
        module = compile_text("a.frag", FRAGMENT)
        reflection = self.reflect(module, "--passes=split-combined-image-sampler")
        self.assertEqual([len(reflection.get(group, ())) for group in ("textures", "separate_images",
                                                                       "separate_samplers")], [0, 1, 1])

    def test_types_that_are_deep_or_shared_cost_their_own_size(self):
        depth = 3000
        annotations = ["OpDecorate %s0 Block\nOpMemberDecorate %s0 0 Offset 0"]
        declarations = [f"%s{depth} = OpTypeStruct %uint"]
        annotations.append(f"OpMemberDecorate %s{depth} 0 Offset 0")
        for level in reversed(range(depth)):  # each names the next twice, so the tree has 2^3000 leaves
            declarations.append(f"%p{level} = OpTypePointer PhysicalStorageBuffer %s{level + 1}\n"
                                f"%s{level} = OpTypeStruct %p{level} %p{level}")
            annotations.append(f"OpMemberDecorate %s{level} 1 Offset 8" +
                               f"\nOpMemberDecorate %s{level} 0 Offset 0" * (level > 0))
        declarations.append("%to_block = OpTypePointer PushConstant %s0\n%block = OpVariable %to_block PushConstant")
        annotations, declarations = "\n".join(annotations), "\n".join(declarations)
        one, other = (self.reflect(assemble(annotations, text, "%block")) for text in (
            declarations, declarations.replace("OpTypeStruct %uint", "OpTypeStruct %int").replace(
                f"%s{depth} =", f"%int = OpTypeInt 32 1\n%s{depth} =")))
        self.assertEqual(len(one["types"]), depth + 1)
        self.assertNotEqual(one["layoutHash"], other["layoutHash"])

    def test_dimensions_past_the_fourth_are_a_type_of_their_own(self):
        reflection = self.reflect(compile_text("a.comp", "#version 460\nlayout(binding = 0) buffer B "
                                               "{ int x[2][3][4][5][6][7]; };\nvoid main() {}"))
        [member] = reflection["types"][reflection["ssbos"][0]["type"]]["members"]
        rest = reflection["types"][member["type"]]
        self.assertEqual((member["array"], rest["array"], rest["type"]), ([5, 4, 3, 2], [7, 6], "int"))

    def test_mistakes(self):
        self.assert_usage_error("reflect", cause="one module")
        self.assert_usage_error("reflect", "none.spv", cause="cannot read none.spv")
        newer = samples.module()[:4] + b"\0\x63\1\0" + samples.module()[8:]
        for module, cause in ((samples.NOT_A_MODULE, b"error"), (newer, b"1.99")):
            result = self.spvopt("reflect", "-", stdin=module, status=1)
            self.assertEqual((result.stdout, cause in result.stderr), (b"", True))


class LayoutHash(ReflectionTest):
    def test_each_edit_and_its_words(self):
        def publish(text):
            editor.ask(optimize_request(compile_text("a.frag", text), name="a", publish=True))
            return engine.receive()["params"]

        daemon = self.start_daemon()
        editor, engine = daemon.connect(), daemon.connect()
        engine.ask(request("subscribe", {"pattern": "a"}))
        for old, new, changes_hash, words in EDITS:
            with self.subTest(new):
                self.assertIn(old, FRAGMENT)
                before, after = publish(FRAGMENT), publish(FRAGMENT.replace(old, new))
                self.assertEqual((before["layoutHash"] != after["layoutHash"], after["layoutChanged"],
                                  after.get("layoutChanges")), (changes_hash, changes_hash, words))
                self.assertTrue(after["reflectionChanged"] or not words)

    def test_no_pipeline_name_or_numbering_changes_it(self):
        sources = {each.path.name: list(each.variants().values()) for each in shader.find("shaders")}
        sources["a.frag"] = [compile_text("a.frag", FRAGMENT, *flags) for flags in ([], ["-gVS"], ["-g0"])]
        jobs = []
        for name, modules in sources.items():
            modules.append(spvopt.optimize(modules[0], "--passes=canonicalize-ids", "--debug-info=strip"))
            for number, module in enumerate(modules):
                self.write(f"{name}/{number}", module)
                jobs += [{"input": f"{name}/{number}", "output": f"{name}/{number}-{pipeline}", "pipeline": pipeline}
                         for pipeline in ("", "O", "Os", "Og")]
        self.write("jobs", "\n".join(map(json.dumps, jobs)).encode())
        hashes = {name: set() for name in sources}
        for result in self.spvopt_json("--jobs=jobs"):
            hashes[result["input"].partition("/")[0]].add(result["layoutHash"])
        self.assertEqual({name: len(found) for name, found in hashes.items()}, dict.fromkeys(sources, 1))

    def test_a_reflection_crosses_the_wire_unchanged(self):
        address = self.start_daemon().address
        for module in (compile_text("a.frag", FRAGMENT), compile_text("a.comp", COMPUTE)):
            self.write("in.spv", module)
            [result] = self.spvopt_json("-O", "--reflection", f"--connect={address}", "in.spv", "-o", "out.spv")
            self.assertEqual(result["reflection"], self.reflect(module, "-O"))


class Peer(ReflectionTest):
    def test_spirv_cross_agrees(self):
        modules = {each.path.name: each.build(False) for each in shader.find("shaders")
                   if each.path.suffix in (".vert", ".frag", ".comp", ".tesc", ".tese", ".geom")}
        modules["a.frag"] = compile_text("a.frag", FRAGMENT)
        found = {name: peer.differences(tools.built("spvopt"), tools.tool("spirv-cross"), self.write(name, module))
                 for name, module in modules.items()}
        # Where the block has no variable's name, they make one up, and we give the block's.
        self.assertEqual({name: kinds for name, kinds in found.items() if kinds - {"push_constants: name"}}, {})
