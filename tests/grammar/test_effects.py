"""No instruction with an effect is removed or moved by -O, over the whole grammar.

Each opcode gets a module with one instance in a small `if` in a loop. Its operands are loop-invariant and its result is
unused, or used after the `if`, so every pass that removes, flattens, sinks or hoists is tempted. Such a module is
ill-typed, which the optimizer does not look into for these opcodes. The rules here read only the grammar.
"""

import functools
import json
import re
import unittest
from array import array
from fnmatch import fnmatchcase

from support import spirv, tools

GRAMMAR = json.loads(tools.core_grammar().read_text())
ENTRIES = {entry["opname"]: entry for entry in GRAMMAR["instructions"]}
ENUMS = {kind["kind"]: kind for kind in GRAMMAR["operand_kinds"] if "enumerants" in kind}
OPCODES = {name: entry["opcode"] for name, entry in ENTRIES.items()}

NOT_CODE_CLASSES = {"Annotation", "Constant-Creation", "Debug", "Extension", "Function", "Mode-Setting", "Graph",
                    "Type-Declaration"}
NOT_CODE = re.compile(r"Op(Type|Constant|SpecConstant|Alias\w+Decl|Asm(Target)?INTEL|SamplerImageAddressingMode|Nop"
                      r"|Undef|(Untyped)?Variable(KHR)?$|Label|Phi|\w+Merge$|Branch|Switch|Return|Unreachable"
                      r"|Lifetime)")
TERMINATORS = {"OpKill", "OpTerminateInvocation", "OpIgnoreIntersectionKHR", "OpTerminateRayKHR", "OpEmitMeshTasksEXT",
               "OpAbortKHR"}
EFFECT_CLASSES = {"Atomic", "Barrier", "Pipe", "Device-Side_Enqueue", "Primitive"}
EFFECT_WORDS = re.compile(r"Atomic|Write|Store|Proceed|Report|Clock|Call|Alloca|AsyncCopy|Allocate|Finish|Enqueue")
CONVERGENT_CLASSES = {"Derivative", "Group", "Non-Uniform"}
CONVERGENT_WORDS = re.compile(r"ImplicitLod|QueryLod|Subgroup|Group|Quad")

(MAIN, VOID, SIGNATURE, UINT, BOOL, POINTER, OUTPUT, OTHER, ONE, ENTRY, LOOP, LEVEL, CONDITION, TEST, ARM, RESULT, JOIN,
 CHOSEN, LATCH, AGAIN, DONE, BOUND) = range(1, 23)


def kinds_of(entry):
    return [operand["kind"] for operand in entry.get("operands", [])]


def is_code(entry):
    return entry["class"] not in NOT_CODE_CLASSES and not NOT_CODE.match(entry["opname"])


def has_effect(entry):
    """An instruction without a result can be there only for its effect."""
    kinds = kinds_of(entry)
    return ("IdResult" not in kinds or "IdMemorySemantics" in kinds or entry["class"] in EFFECT_CLASSES
            or EFFECT_WORDS.search(entry["opname"]))


def is_convergent(entry):
    return entry["class"] in CONVERGENT_CLASSES or CONVERGENT_WORDS.search(entry["opname"])


@functools.cache
def listed_patterns():
    table = (tools.ROOT / "spirv/grammar/opcode_traits.txt").read_text()
    lines = (line.partition("#")[0] for line in table.splitlines())
    return [f"Op{pattern}" for line in lines if not line.startswith("[") for pattern in line.split()]


def is_unlisted(entry):
    return not any(fnmatchcase(entry["opname"], pattern) for pattern in listed_patterns())


def word_for(operand):
    kind = operand["kind"]
    if kind in ENUMS:
        plain = (each for each in ENUMS[kind]["enumerants"] if not each.get("parameters"))
        return int(str(next(plain)["value"]), 0)
    if not kind.startswith("Id"):
        return 0
    pointers = {"Pointer": OUTPUT, "Target": OUTPUT, "Source": OTHER}
    return {"IdResultType": UINT, "IdResult": RESULT}.get(kind) or pointers.get(operand.get("name", "").strip("'"), ONE)


def module_with(entry, uses_result):
    name = entry["opname"]
    subject = (name, *(word_for(operand) for operand in entry.get("operands", []) if "quantifier" not in operand))
    cross_workgroup, volatile = 5, 1
    instructions = [
        ("OpCapability", 1), ("OpMemoryModel", 0, 1), ("OpEntryPoint", 0, MAIN, ord("m"), OUTPUT),
        ("OpTypeVoid", VOID), ("OpTypeFunction", SIGNATURE, VOID), ("OpTypeInt", UINT, 32, 0), ("OpTypeBool", BOOL),
        ("OpTypePointer", POINTER, cross_workgroup, UINT), ("OpVariable", POINTER, OUTPUT, cross_workgroup),
        ("OpVariable", POINTER, OTHER, cross_workgroup), ("OpConstant", UINT, ONE, 1),
        ("OpFunction", VOID, MAIN, 0, SIGNATURE), ("OpLabel", ENTRY), ("OpBranch", LOOP),
        ("OpLabel", LOOP), ("OpLoad", UINT, LEVEL, OTHER, volatile), ("OpULessThan", BOOL, CONDITION, ONE, LEVEL),
        ("OpLoopMerge", DONE, LATCH, 0), ("OpBranch", TEST),
        ("OpLabel", TEST), ("OpSelectionMerge", JOIN, 0), ("OpBranchConditional", CONDITION, ARM, JOIN),
        ("OpLabel", ARM), subject, *([] if name in TERMINATORS else [("OpBranch", JOIN)]),
        ("OpLabel", JOIN),
        *([("OpPhi", UINT, CHOSEN, RESULT, ARM, LEVEL, TEST), ("OpStore", OUTPUT, CHOSEN)] if uses_result else []),
        ("OpBranch", LATCH),
        ("OpLabel", LATCH), ("OpIEqual", BOOL, AGAIN, ONE, LEVEL), ("OpBranchConditional", AGAIN, LOOP, DONE),
        ("OpLabel", DONE), ("OpReturn",), ("OpFunctionEnd",),
    ]
    words = [spirv.MAGIC, 0x10300, 0, BOUND, 0]
    for op, *operands in instructions:
        words += [len(operands) + 1 << 16 | OPCODES[op], *operands]
    return array("I", words).tobytes()


def guards_of(opcode, module):
    """For each instance, the comparison whose true edge is the only way into its block, or None."""
    module = spirv.Module(module)
    name = spirv.core_layouts()[opcode].name
    guards, label = [], 0
    for inst in module.instructions:
        label = inst.result if inst.op == "OpLabel" else label
        if inst.op == name:
            ways = [each for each in module.all("OpBranch", "OpBranchConditional") if label in each.operands]
            is_guarded = len(ways) == 1 and ways[0].op == "OpBranchConditional" and ways[0].operands[1] == label
            guards.append(module.definitions[ways[0].operands[0]].op if is_guarded else None)
    return guards


class Effects(unittest.TestCase):
    def guards_after_optimizing(self, entry, uses_result):
        result = tools.run(tools.built("spvopt"), "-O", "--skip-validation", "--validate-after-all", "-", "-o", "-",
                           stdin=module_with(entry, uses_result))
        if b"[unknown-to-grammar]" in result.stderr:
            self.skipTest("spvopt was built with an older grammar")
        return guards_of(entry["opcode"], result.stdout)

    def assert_all_stay(self, is_wanted, uses_result):
        entries = [entry for entry in ENTRIES.values() if is_code(entry) and is_wanted(entry)]
        self.assertGreater(len(entries), 50)
        for entry in entries:
            with self.subTest(entry["opname"]):
                guards = self.guards_after_optimizing(entry, uses_result)
                self.assertIn(guards, (["OpULessThan"], ["OpUGreaterThan"]))

    def test_an_effect_stays(self):
        self.assert_all_stay(has_effect, uses_result=False)

    def test_an_opcode_without_traits_stays(self):
        self.assert_all_stay(lambda entry: is_unlisted(entry) and not has_effect(entry), uses_result=False)

    def test_a_convergent_result_is_not_moved(self):
        self.assert_all_stay(lambda entry: is_convergent(entry) and "IdResultType" in kinds_of(entry), uses_result=True)

    def test_a_pure_opcode_is_removed_and_moved(self):
        """The control: the module does tempt the optimizer."""
        self.assertEqual(self.guards_after_optimizing(ENTRIES["OpBitcast"], uses_result=False), [])
        self.assertIn(self.guards_after_optimizing(ENTRIES["OpBitReverse"], uses_result=True), ([], [None]))
