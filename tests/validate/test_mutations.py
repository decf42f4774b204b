"""Compares the validator with spirv-val on seeded mutations of the test shaders.

The mutator knows nothing of either validator: it picks a shader, then an instruction, then a kind of change, each
uniformly. SPVOPT_MUTANTS sets how many mutants to try, SPVOPT_MUTANT_SEED the seed, and SPVOPT_MUTANT_FOLDER a folder
to keep them in.
"""

import os
import random
import struct
import sys
import tempfile
import unittest
from collections import Counter, defaultdict
from pathlib import Path

from support import shader, tools

HEADER_WORDS = 5
LEAST_CAUGHT = 0.9
BATCH = 500


def split(module):
    words = struct.unpack(f"<{len(module) // 4}I", module)
    instructions, at = [], HEADER_WORDS
    while at < len(words):
        instructions.append(words[at:at + (words[at] >> 16)])
        at += words[at] >> 16
    return words[:HEADER_WORDS], instructions


def mutate(module, rng):
    header, instructions = split(module)
    at = rng.randrange(len(instructions))
    words = list(instructions[at])
    kind = rng.choice(["id", "nearby", "small", "bit", "opcode", "delete", "swap", "duplicate"])
    if kind == "delete":
        del instructions[at]
    elif kind == "swap":
        instructions[at - 1], instructions[at] = instructions[at], instructions[at - 1]
    elif kind == "duplicate":
        instructions.insert(at, instructions[at])
    elif kind == "opcode" or len(words) == 1:
        # An opcode that the module has at this size is likelier to get past the parser than a random one.
        instructions[at] = [rng.choice([other[0] for other in instructions if len(other) == len(words)]), *words[1:]]
    else:
        operand = rng.randrange(1, len(words))
        words[operand] = {
            "id": rng.randrange(1, header[3]),
            "nearby": (words[operand] + rng.choice([-2, -1, 1, 2])) % 2**32,
            "small": rng.randrange(8),
            "bit": words[operand] ^ 1 << rng.randrange(8),
        }[kind]
        instructions[at] = words
    flat = [*header, *(word for instruction in instructions for word in instruction)]
    return struct.pack(f"<{len(flat)}I", *flat)


def verdicts(target_env, paths):
    """For each file, the verdict with its code and message."""
    for start in range(0, len(paths), BATCH):
        output = tools.run(tools.built("validate_files"), target_env or "-", *paths[start:start + BATCH]).stdout
        yield from (line.decode(errors="replace").split("\t")[1:] for line in output.split(b"\n")
                    if line.startswith(bytes(paths[0].parent)))


def peer_error(path, target_env):
    """Why spirv-val rejects the file under its loosest block layout, or None."""
    flags = ["--target-env", target_env] if target_env else []
    result = tools.run(tools.tool("spirv-val"), "--scalar-block-layout", *flags, path, check=False)
    return (result.stderr + result.stdout).decode(errors="replace") if result.returncode else None


class Mutations(unittest.TestCase):
    def write_mutants(self, folder):
        rng = random.Random(int(os.environ.get("SPVOPT_MUTANT_SEED", 1)))
        originals = [(source, module) for source in shader.find("cases", "shaders")
                     for module in source.variants().values()]
        by_environment = defaultdict(list)
        for number in range(int(os.environ.get("SPVOPT_MUTANTS", 400))):
            source, module = rng.choice(originals)
            path = folder / f"{number}-{source.path.name}.spv"
            path.write_bytes(mutate(module, rng))
            by_environment[source.target_env].append(path)
        return by_environment

    def test_agrees_with_spirv_val(self):
        tools.require("spirv-val", "2026.4")
        counts, missed, wrongly_rejected = Counter(), [], []
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(os.environ.get("SPVOPT_MUTANT_FOLDER", temporary))
            for target_env, paths in self.write_mutants(folder).items():
                for path, verdict in zip(paths, verdicts(target_env, paths), strict=True):
                    error = peer_error(path, target_env)
                    counts[verdict[0] if error else "accepted by spirv-val"] += 1
                    if error and verdict[0] == "valid":
                        missed.append(f"missed {path.name}: {error.splitlines()[:1]}")
                    elif not error and verdict[0] == "invalid":
                        wrongly_rejected.append(f"{path.name} for {target_env}: {verdict[1:]}")
        # A module that the grammar cannot decode is "unsupported", which counts as a miss.
        caught = counts["invalid"] / (counts["invalid"] + counts["unsupported"] + counts["valid"])
        if "SPVOPT_MUTANTS" in os.environ:
            print(*missed, f"caught {caught:.1%}: {dict(counts)}", sep="\n", file=sys.stderr)
        self.assertFalse(wrongly_rejected, "\n" + "\n".join(wrongly_rejected))
        self.assertGreaterEqual(caught, LEAST_CAUGHT, "\n".join(missed))
