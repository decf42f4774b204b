"""For each code, a small change that turns a valid module into one that the validator, and spirv-val, must reject."""

import re
import tempfile
import unittest
from pathlib import Path

from support import shader, tools

ENVIRONMENT = "vulkan1.1"
VALID = (Path(__file__).parent / "valid.spvasm").read_text()
OPEN_CONSTANT = ("%one =", "%open = OpSpecConstant %uint 1\n%one =")
OPEN_SCOPE = (*OPEN_CONSTANT, "%at %one %zero", "%at %open %zero")

# The code, part of the message, and then pairs of a text and its replacement.
CASES = [
    ("bad-layout", "must come before", "%void =", "OpCapability Int64\n%void ="),
    ("bad-layout", "must come first", "%at =", "%late = OpVariable %to_local Function\n%at ="),
    ("missing-capability", "OpCapability Float64", "%void =", "%double = OpTypeFloat 64\n%void ="),
    ("missing-capability", "DerivativeControl", "OpDPdx", "OpDPdxFine"),
    ("missing-extension", "SPV_KHR_shader_clock", "OpExtension", "OpCapability ShaderClockKHR\nOpExtension"),
    ("wrong-version", "needs SPIR-V 1.5", "OpExtension", "OpCapability ShaderLayer\nOpExtension"),
    ("wrong-environment", "OriginLowerLeft", "OriginUpperLeft", "OriginLowerLeft"),
    ("bad-memory-model", "Vulkan memory model", "OpExtension",
     'OpCapability VulkanMemoryModel\nOpExtension "SPV_KHR_vulkan_memory_model"\nOpExtension'),
    ("duplicate-type", "same type", "%vec2 =", "%again = OpTypeFloat 32\n%vec2 ="),
    ("bad-type", "less than 1", "%block =", "%empty = OpTypeArray %float %zero\n%block ="),
    ("bad-type", "cannot hold an image", "%block =", "%material = OpTypeStruct %float %image\n%block ="),
    ("bad-constant", "no null value", "%block =", "%null = OpConstantNull %image\n%block ="),
    ("bad-variable", "bool", "OpTypeStruct %uint %float", "OpTypeStruct %uint %bool"),
    ("bad-variable", "Workgroup variable cannot", "%block =", "%to_shared = OpTypePointer Workgroup %uint\n"
     "%shared = OpVariable %to_shared Workgroup %zero\n%block ="),
    ("bad-linkage", "body or Import", "%helper =", "%bare = OpFunction %void None %action\nOpFunctionEnd\n%helper ="),
    ("type-mismatch", "must be of the result's type, not float32x2", "Sqrt %texel", "Sqrt %uv"),
    ("type-mismatch", "cannot be read as", "OpDPdx %vec2", "OpBitcast %vec4"),
    ("read-only-memory", "Input", "OpStore %color %root", "OpStore %position %uv"),
    ("bad-memory-operand", "power of two", "OpStore %color %root", "OpStore %color %root Aligned 3"),
    ("bad-image", "at least 2 float components", "%combined %uv", "%combined %half"),
    ("bad-scope", "CrossDevice", "%at %one %zero", "%at %zero %zero"),
    ("bad-scope", "must be a constant", "%one =", "%any = OpUndef %uint\n%one =", "%at %one %zero", "%at %any %zero"),
    ("bad-scope", "spec constant", *OPEN_SCOPE),
    ("bad-semantics", "spec constant", *OPEN_CONSTANT, "%at %one %zero", "%at %one %open"),
    ("bad-semantics", "more than one memory order", "%at %one %zero", "%at %one %six"),
    ("bad-atomic", "Function memory", "OpAtomicIAdd %uint %at", "OpAtomicIAdd %uint %local"),
    ("bad-structure", "without an OpSelectionMerge", "OpSelectionMerge %done None", ""),
    ("bad-decoration-target", "Block cannot be on", "OpDecorate %block Block",
     "OpDecorate %block Block\nOpDecorate %color Block"),
    ("conflicting-decorations", "already has a Binding", "Binding 1", "Binding 1\nOpDecorate %data Binding 2"),
    ("missing-decoration", "Binding", "OpDecorate %data Binding 1", ""),
    ("missing-decoration", "Offset", "OpMemberDecorate %block 1 Offset 4", ""),
    ("missing-decoration", "Location", "OpDecorate %color Location 0", ""),
    ("bad-block-layout", "Offset 2", "Offset 4", "Offset 2"),
    ("bad-built-in", "FragCoord must be float32x4", "%position Location 0", "%position BuiltIn FragCoord"),
    ("bad-entry-point", "cannot be called", "OpFunctionCall %void %helper", "OpFunctionCall %void %main"),
    ("recursion", "recursion", "OpKill", "%again = OpFunctionCall %void %helper\nOpKill"),
    ("bad-execution-mode", "not for a Fragment", "OriginUpperLeft",
     "OriginUpperLeft\nOpExecutionMode %main LocalSize 1 1 1"),
    ("missing-execution-mode", "OriginUpperLeft", "OpExecutionMode %main OriginUpperLeft", ""),
    ("wrong-stage", "OpEmitVertex", "OpCapability Shader", "OpCapability Geometry", "OpKill", "OpEmitVertex\nOpKill"),
    ("bad-interface", "must list it", '"main" %position', '"main"'),
    ("bad-location", "Component 3", "%other Component 2", "%other Component 3"),
    ("location-overlap", "Location 0", "%other Component 2", "%other Component 1"),
    ("bad-debug-operand", "a DebugSource", "DebugLine %source", "DebugLine %file"),
    ("bad-debug-line", "line 6", "%source %one %one", "%source %six %six"),
]


def assemble(text):
    return tools.run(tools.tool("spirv-as"), "--target-env", ENVIRONMENT, "-", "-o", "-", stdin=text.encode()).stdout


def verdict(module):
    with tempfile.NamedTemporaryFile() as file:
        file.write(module)
        file.flush()
        return tools.run(tools.built("validate_files"), ENVIRONMENT, file.name).stdout.decode().strip().split("\t")[1:]


class Codes(unittest.TestCase):
    def edited(self, *edits):
        text = VALID
        for old, new in zip(edits[::2], edits[1::2]):
            self.assertEqual(text.count(old), 1, old)
            text = text.replace(old, new)
        return assemble(text)

    def test_the_unchanged_module_is_valid(self):
        module = assemble(VALID)
        self.assertIsNone(tools.validation_error(module, ENVIRONMENT))
        self.assertEqual(verdict(module), ["valid"])

    def test_each_fault_has_its_code(self):
        tools.require("spirv-val", "2026.4")
        for code, message, *edits in CASES:
            with self.subTest(code=code, message=message):
                module = self.edited(*edits)
                found = verdict(module)
                self.assertEqual(found[:2], ["invalid", code], found)
                self.assertIn(message, found[2])
                self.assertIsNotNone(tools.validation_error(module, ENVIRONMENT))

    def test_optimizing_validates_unless_told_not_to(self):
        module = assemble(VALID.replace("OpDPdx", "OpDPdxFine"))
        refused = tools.run(tools.built("spvopt"), "-", "-o", "-", stdin=module, check=False)
        self.assertEqual(refused.returncode, 1)
        self.assertIn(b"OpCapability DerivativeControl", refused.stderr)
        self.assertTrue(tools.run(tools.built("spvopt"), "--skip-validation", "-", "-o", "-", stdin=module).stdout)

    def test_a_scope_that_is_a_spec_constant_can_be_frozen(self):
        frozen = tools.run(tools.built("spvopt"), "--passes=freeze-spec-constants", "-", "-o", "-",
                           stdin=self.edited(*OPEN_SCOPE)).stdout
        self.assertIsNone(tools.validation_error(frozen, ENVIRONMENT))

    def test_nvidias_cooperative_matrices_allow_such_a_scope(self):
        module = self.edited(*OPEN_SCOPE, "OpExtension",
                             'OpCapability CooperativeMatrixNV\nOpExtension "SPV_NV_cooperative_matrix"\nOpExtension')
        self.assertIsNone(tools.validation_error(module, ENVIRONMENT))
        self.assertEqual(verdict(module), ["valid"])

    def test_missing_parameters_get_no_verdict_since_spirv_val_accepts_them(self):
        module = shader.Shader(tools.TESTS / "passes/reader/rejects-missing-parameter.spvasm").build()
        self.assertIsNone(tools.validation_error(module))
        result = tools.run(tools.built("spvopt"), "validate", "-", stdin=module)
        self.assertIn(b"not checked", result.stderr)

    def test_every_code_is_documented(self):
        sources = [*(tools.ROOT / "spirv/validate").glob("*.c"), tools.ROOT / "debuginfo/lift/validate.c"]
        codes = {code for path in sources for code in re.findall(r'"([a-z]+(?:-[a-z]+)+)"', path.read_text())}
        documented = set(re.findall(r"`([a-z-]+)`", (tools.ROOT / "docs/reference/validation.md").read_text()))
        self.assertEqual(codes - documented, set())
