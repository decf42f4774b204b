"""Checks the interpreter against results that follow from the specifications."""
import unittest

from oracle.errors import Undefined
from oracle.machine import Machine
from oracle.module import Module
from oracle.snippets import compile_glsl
from oracle.values import POISON
from oracle.world import World
from support import shader, tools


def run(data, seed=0):
    """Maps the offset of each changed scalar in a buffer to its value."""
    module = Module(data)
    entry, = module.entry_points.values()
    end = Machine(module, entry, World(seed, {}, True, ())).run()[-1]
    return {place[0]: value for (_, place), value in end.memory.items()}


def compute(body, members, seed=0, declarations=""):
    return run(compile_glsl("comp", f"{declarations} layout(binding = 0, std430) buffer Data {{ {members} }};\n"
                                    f"void main() {{ {body} }}"), seed)


class Arithmetic(unittest.TestCase):
    def assert_results(self, result_type, setup, expected):
        """Operands come from variables, which glslang does not fold."""
        stores = "".join(f"r[{index}] = {result_type}({text});" for index, text in enumerate(expected))
        memory = compute(setup + stores, f"{result_type} r[];")
        self.assertEqual(dict(zip(expected, (memory[offset] for offset in sorted(memory)))), expected)

    def test_integers_wrap_and_truncate_at_their_width(self):
        setup = """int a = -70, b = 8; uint top = 0xF0000000u;
                   int8_t c = int8_t(100); uint16_t d = 65530us; int64_t e = 0x100000005l;"""
        self.assert_results("int64_t", setup, {
            "a / b": -8 % 2 ** 64, "a >> 2": -18 % 2 ** 64, "top >> 28": 15, "top + top": 0xE0000000,
            "c + c": -56 % 2 ** 64, "d + 16us": 10, "e * e": 0xA00000019, "a < b ? 7 : 9": 7, "uint(a) < b ? 7 : 9": 9,
            "bitfieldExtract(a, 1, 4)": -3 % 2 ** 64, "bitfieldInsert(top, 5u, 4, 3)": 0xF0000050,
            "bitfieldReverse(top)": 15, "findMSB(a)": 6, "findLSB(top)": 28, "bitCount(top)": 4, "abs(a)": 70})

    def test_floats_round_to_their_width(self):
        setup = """float a = 16777216.0, third = 3.0, m = -7.5; float16_t h = 2048.0hf; double d = a;
                   uint64_t big = 0x1000001000000001ul;"""
        self.assert_results("double", setup, {
            "a + 1.0": 16777216.0, "a + 3.0": 16777220.0, "h + 1.0hf": 2048.0, "h + 3.0hf": 2052.0,
            "d + 1.0": 16777217.0, "1.0 / third": 0.3333333432674408, "float(big)": float(0x1000002000000000),
            "mod(m, 2.0)": 0.5, "roundEven(m)": -8.0, "int(m)": -7.0, "fract(m)": 0.5, "ldexp(m, 2)": -30.0})

    def test_bits_survive_casts_and_packing(self):
        self.assert_results("uint", "uint nan = 0x7F800123u; vec2 v = vec2(1.0, -2.0); u16vec2 p = u16vec2(1, 2);", {
            "floatBitsToUint(uintBitsToFloat(nan))": 0x7F800123, "packHalf2x16(v)": 0xC0003C00,
            "packSnorm2x16(v)": 0x80017FFF, "packUnorm4x8(v.xyxy)": 0x00FF00FF, "pack32(p)": 0x00020001})

    def test_matrices_are_column_major(self):
        self.assert_results("float", "mat2 m = mat2(1, 2, 3, 4); vec2 v = vec2(5, 6); vec3 a = vec3(1, 2, 3);", {
            "(m * v).x": 23.0, "(v * m).x": 17.0, "(m * m)[1].x": 15.0, "determinant(m)": -2.0, "inverse(m)[1].x": 1.5,
            "transpose(m)[0].y": 3.0, "outerProduct(v, m[0])[1].x": 10.0, "cross(a, a.zxy).y": 7.0})

    def test_undefined_results_are_poison(self):
        self.assert_results("float", "int zero = 0, wide = 32, unset; float below = -1.0; float pair[2] = {4, 5};", {
            "5 / zero": POISON, "1 << wide": POISON, "unset + 1": POISON, "sqrt(below)": POISON, "pair[wide]": POISON,
            "uint(below)": POISON, "(unset & zero) + 9": 9.0})

    def test_a_branch_on_poison_has_no_result(self):
        with self.assertRaisesRegex(Undefined, "branch"):
            compute("int unset; if (unset > 0) r = 1;", "int r;")


class Memory(unittest.TestCase):
    def test_buffers_follow_their_layout_decorations(self):
        memory = compute("v.z = 7; byColumn[1].x = 8; byRow[1].x = 9; items[2].b = 10;",
                         "float pad; vec3 v; mat2 byColumn; layout(row_major) mat2 byRow; Item items[];",
                         declarations="struct Item { vec2 a; float b; };")
        self.assertEqual(memory, {24: 7.0, 40: 8.0, 52: 9.0, 104: 10.0})

    def test_physical_pointers_alias_bytewise(self):
        memory = compute("words.at[1] = 0x11223344u; r = Halves(uint64_t(words) + 6ul).at[0];", "Words words; uint r;",
                         declarations="layout(buffer_reference, scalar) buffer Words { uint at[]; };"
                                      "layout(buffer_reference, scalar, buffer_reference_align = 2)"
                                      "buffer Halves { uint16_t at[]; };")
        self.assertEqual(memory, {4: 0x11223344, 8: 0x1122})

    def test_atomics_return_the_old_value(self):
        memory = compute("a = -5; b = atomicMax(a, 30); c = atomicCompSwap(a, 30, 40);", "int a, b, c;")
        self.assertEqual(memory, {0: 40, 4: -5 % 2 ** 32, 8: 30})

    def test_spec_constants_vary_with_the_seed(self):
        declaration = "layout(constant_id = 3) const int N = 10;"
        results = [compute("int a[N * 2]; r = a.length();", "int r;", seed, declaration)[0] for seed in (0, 1)]
        self.assertEqual(results[0], 20)
        self.assertIn(results[1], (22, 24, 26))

    def test_a_kernel_writes_through_its_argument(self):
        # Seed 0 gives x = 2, for which the file's header states the result.
        memory = run(shader.Shader(tools.TESTS / "cases/kernel-irreducible-loop.spvasm").build(), seed=0)
        self.assertEqual(memory, {0: 30})
