"""Each transformation makes its shape, keeps the module valid and its behaviour the same, and replays from its seed."""

from __future__ import annotations

import re
import unittest
from collections.abc import Callable

from fuzz import transformations
from fuzz.assembly import Assembly
from fuzz.subject import Subject
from fuzz.syntax import Node
from fuzz.transformations import TRANSFORMATIONS, Step
from oracle.verdict import Reference
from support import tools

SOURCE = """#version 460
layout(std430, binding = 0) buffer Results { int sum; int results[8]; };
struct Pair { int first; ivec2 second; };
int weigh(Pair pair) {
    return pair.first * 3 + pair.second.y;
}
void main() {
    Pair pairs[2] = Pair[2](Pair(sum, ivec2(1, 2)), Pair(5, ivec2(6, 7)));
    int total = 1;
    for (int i = 0; i < 3; i++) {
        if (results[i] > 1)
            pairs[i & 1].second.y += total;
        total = total * 5 - weigh(pairs[i & 1]);
    }
    results[7] = total + int(float(total & 7) * 2.0 + 1.0);
}
"""
STEPS = 6

# What a transformation must make more of. The two that only rearrange have None.
SHAPES = {
    "split-block": "OpLabel",
    "add-dead-block": "OpSelectionMerge",
    "add-unreachable-block": "OpReturn",
    "add-dead-exit": "OpBranchConditional",
    "add-preheader": r"OpPhi.*\nOpBranch ",
    "reorder-blocks": None,
    "branch-to-one-target": r"OpBranchConditional \S+ (\S+) \1\n|OpSwitch",
    "weigh-branch": r"OpBranchConditional .* \d+ \d+\n",
    "invert-branch": "OpLogicalNot",
    "wrap-in-construct": r"OpLoopMerge|OpSwitch",
    "move-into-predecessors": "OpPhi",
    "use-synonym": "OpCopyObject|OpSelect|OpComposite|OpVector",
    "copy-pointer": r"(OpCopyObject|AccessChain) \S+ \S+\n",
    "swap-copies": "OpCopyMemory",
    "add-clamped-access": "UMin",
    "add-initializer": r"OpVariable \S+ Function %",
    "use-carrying-arithmetic": "Carry|Borrow|Extended",
    "decorate-dead-code": "RelaxedPrecision|NoContraction",
    "add-struct-member": r"OpTypeStruct( \S+){3}",
    "renumber-ids": None,
    "add-parameter": "OpFunctionParameter",
    "outline-region": "OpFunctionEnd",
    "guard-no-wrap": r"No(Uns|S)ignedWrap",
    "set-fast-math-default": "FPFastMathDefault",
    "set-fast-math-mode": "FPFastMathMode",
}


def transformed(name: str, steps: int) -> Assembly:
    module = Subject(Node(SOURCE), "vulkan1.2", opening=("ssa-rewrite",)).assembly()
    for seed in range(steps):
        transformations.apply(module, Step(name, seed))
    return module


class Transformations(unittest.TestCase):
    def check(self, name: str) -> None:
        if "fast-math" in name:
            tools.require("spirv-val", "2024.1")
        before, after = transformed(name, 0), transformed(name, STEPS)
        self.assertNotEqual(before.text(), after.text())
        if shape := SHAPES[name]:
            self.assertGreater(len(re.findall(shape, after.text())), len(re.findall(shape, before.text())))
        self.assertIsNone(tools.validation_error(after.binary(), after.target_env))
        report = Reference(before.binary()).check(after.binary())
        self.assertEqual(report.findings + report.unjudged, [])
        self.assertEqual(transformed(name, STEPS).text(), after.text())


def _test_of(name: str) -> Callable[[Transformations], None]:
    return lambda self: self.check(name)


for _name in TRANSFORMATIONS:
    setattr(Transformations, f"test {_name}", _test_of(_name))
