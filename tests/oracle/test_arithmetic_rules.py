"""Pairs of modules that differ in what only assembly can declare: fast-math flags, and that integers do not wrap."""
import unittest

from oracle.verdict import Reference
from support import tools

MODULE = """OpCapability Shader
OpCapability Float64
{preamble}
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %in %out
{modes}
OpDecorate %in Location 0
OpDecorate %out Location 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%double = OpTypeFloat 64
%flags = OpConstant %uint {flags}
%largest = OpConstant %uint 0x7fffffff
%zero = OpConstantNull %{type}
%vector = OpTypeVector %{type} 3
%input = OpTypePointer Input %vector
%output = OpTypePointer Output %{type}
%in = OpVariable %input Input
%out = OpVariable %output Output
%main = OpFunction %void None %signature
%entry = OpLabel
%xyz = OpLoad %vector %in
%x = OpCompositeExtract %{type} %xyz 0
%y = OpCompositeExtract %{type} %xyz 1
%z = OpCompositeExtract %{type} %xyz 2
{code}
OpStore %out %r
OpReturn
OpFunctionEnd
"""
NSZ, REASSOCIATE, EVERYTHING = 0x4, 0x20004, 0x7000F
REGROUPED = "a FAdd x y, r FAdd a z", "a FAdd y z, r FAdd x a"
FACTORED = "a FMul x y, b FMul x z, r FAdd a b", "a FAdd y z, r FMul x a"
WITHOUT_SIGN = "r FMul x zero", "r CopyObject zero"
WITHOUT_INFINITY = "r FDiv x zero", "r CopyObject x"


def build(code, scalar, modes, flags=0, preamble=""):
    """`code` lists instructions, each as its result, opcode and operands."""
    lines = [f"%{result} = Op{op} %{scalar} %{' %'.join(operands)}"
             for result, op, *operands in map(str.split, code.split(","))]
    text = MODULE.format(code="\n".join(lines), type=scalar, modes=modes, flags=flags, preamble=preamble)
    return tools.run(tools.tool("spirv-as"), "--target-env", "vulkan1.2", "-", "-o", "-", stdin=text.encode()).stdout


class ArithmeticRules(unittest.TestCase):
    def assert_kinds(self, original, optimized, expected):
        report = Reference(original).check(optimized)
        self.assertEqual(({finding.kind for finding in report.findings}, report.unjudged), ({*expected}, []))

    def test_floats_keep_to_their_flags(self):
        tools.require("spirv-as", "2024.1")
        for pair, scalar, flags, expected in (
            (REGROUPED, "float", NSZ, ["inexact"]), (REGROUPED, "float", REASSOCIATE, []),
            (REGROUPED, "double", EVERYTHING, ["inexact"]),  # only floats have a default
            (FACTORED, "float", REASSOCIATE, ["inexact"]), (FACTORED, "float", EVERYTHING, []),
            (WITHOUT_SIGN, "float", 0, ["inexact"]), (WITHOUT_SIGN, "float", NSZ, []),
            (WITHOUT_INFINITY, "float", NSZ, ["behaviour"]), (WITHOUT_INFINITY, "float", EVERYTHING, []),
        ):
            with self.subTest(pair=pair, scalar=scalar, flags=flags):
                modules = [build(code, scalar, "OpExecutionModeId %main FPFastMathDefault %float %flags", flags,
                                 'OpCapability FloatControls2\nOpExtension "SPV_KHR_float_controls2"') for code in pair]
                self.assert_kinds(*modules, expected)

    def test_even_an_unused_result_may_not_wrap(self):
        original = build("r CopyObject x", "uint", "")
        for code, decoration, expected in (
            ("a IAdd x largest", "NoSignedWrap", ["overflow"]), ("a ISub zero x", "NoUnsignedWrap", ["overflow"]),
            ("b BitwiseAnd x largest, a IAdd b largest", "NoUnsignedWrap", []),
            ("b BitwiseAnd x largest, a ISub zero b", "NoSignedWrap", []),
        ):
            with self.subTest(code=code, decoration=decoration):
                self.assert_kinds(original, build(f"{code}, r CopyObject x", "uint", f"OpDecorate %a {decoration}"),
                                  expected)
