"""Short programs that store the same few values in two variables, again and again.

General programs seldom repeat a store, so they hardly try what a debugger is told when one pass after another finds a
store overwritten, redundant or dead.
"""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

TARGET_ENV = "vulkan1.2"
STATEMENTS = (6, 16)
PASSES = (3, 9)
DEEPEST_NESTING = 2
# With repeats for weight. Merging blocks is what lets a later gvn see more than an earlier one did.
STEPS = ["gvn"] * 6 + ["sccp,simplify-cfg", "inline,private-to-local"] * 2 + [
    "inline", "copy-propagate-arrays", "scalar-replacement", "ssa-rewrite", "simplify", "dead-components", "adce",
    "unroll", "licm"]
# Statements go between the pieces.
CONSTRUCTS = [("do {", "} while (false);"), ("if (true) {", "}"), ("if (x > 1) {", "}"), ("if (x > 3) {", "return; }"),
              ("if (x > 2) {", "} else {", "}"), ("for (int # = 0; # < 2; #++) {", "}"),
              ("switch (x) { case 1:", "default:", "}")]


@dataclass(frozen=True)
class Kind:
    type: str
    values: tuple[str, ...]
    scalars: tuple[str, ...]  # as suffixes


KINDS = [
    Kind("int", ("1", "2", "x"), ("",)),
    Kind("ivec2", ("ivec2(1, 2)", "ivec2(2, 1)", "ivec2(x, 2)"), (".x", ".y")),
    Kind("Pair", ("Pair(1, 2)", "Pair(2, 1)", "Pair(x, 2)"), (".first", ".second")),
    Kind("int[2]", ("int[2](1, 2)", "int[2](2, 1)", "int[2](x, 2)"), ("[0]", "[1]", "[0]", "[1]", "[x & 1]")),
]


class Writer:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.kind = rng.choice(KINDS)
        self.results = 0

    def result(self) -> str:
        """Each is stored once, so that its line stays for a debugger to stop at."""
        self.results += 1
        return f"results[{self.results}]"

    def simple_statement(self) -> str:
        choose = self.rng.choice
        name, other = choose(["ab", "ab", "ab", "ba"])
        whole = f"{name} = {choose(self.kind.values[:2] * 2 + self.kind.values)};"
        return choose([whole] * 6 + [
            f"{name}{choose(self.kind.scalars)} = {choose('12x')};",
            f"{name} = {choose([name, other, 'x > 2 ? a : b'])};",
            f"{self.result()} = {name}{choose(self.kind.scalars)};",
            f"{self.result()} = x;",
            f"{choose(['set', 'update'])}({name});",
        ])

    def statements(self, count: int, depth: int = 0) -> list[str]:
        lines = []
        for _ in range(count):
            if depth == DEEPEST_NESTING or self.rng.random() < 0.8:
                lines += [self.simple_statement(), *[f"{self.result()} = 0;"] * (self.rng.random() < 0.4)]
                continue
            first, *others = self.rng.choice(CONSTRUCTS)
            lines.append(first.replace("#", f"i{depth}"))
            for piece in others:
                lines += [*self.statements(self.rng.randint(1, 3), depth + 1), piece]
        return lines


def program(seed: int) -> str:
    rng = Random(seed)
    writer = Writer(rng)
    kind = writer.kind
    declarations = [f"{kind.type} {name} = {kind.values[0]};" for name in "ab"]
    globals_count = rng.choice([0, 0, 1, 2])
    return "\n".join([
        "#version 460",
        "layout(std430, binding = 0) buffer Data { int given; int results[1024]; };",
        "struct Pair { int first, second; };",
        *declarations[:globals_count],
        f"void set(out {kind.type} p) {{", f"p = {kind.values[1]};", f"p = {kind.values[0]};", "}",
        f"void update(inout {kind.type} p) {{", f"p{kind.scalars[0]} = 1;", "}",
        "void run(int x) {",
        *declarations[globals_count:],
        *writer.statements(rng.randint(*STATEMENTS)),
        "}",
        "void main() {", "run(given);", *["run(given + 1);"] * (rng.random() < 0.25), "}\n",
    ])


def pipeline(rng: Random) -> str:
    return ",".join(rng.choices(STEPS, k=rng.randint(*PASSES)))
