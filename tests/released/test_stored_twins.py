"""Twins that earlier releases wrote. Each NAME.json holds what that release said of NAME.spv.

The files stand for what users have stored, so they are never written anew.
"""

import json
import struct
import tempfile
import unittest
from hashlib import sha256
from pathlib import Path

from support import quotes, spirv, tools, twin_format

STORED = Path(__file__).parent / "format-1"
KINDS = ("id", "instructionIndex", "wordOffset")


def symbolize(shipped, folder, locations):
    output = tools.run(tools.built("spvopt"), "symbolize", str(shipped), f"--symbols={folder}", "--json", *locations)
    [line] = output.stdout.splitlines()
    return json.loads(line)["results"]


def locations_of(results):
    return [f"{kind}:{result[kind]}" for result in results for kind in KINDS if kind in result]


class StoredTwins(unittest.TestCase):
    def test_each_gives_the_same_answers_by_file_and_by_hash(self):
        modules = sorted(STORED.glob("*.spv"))
        self.assertEqual(len(modules), 6)
        for module in modules:
            expected = json.loads(module.with_suffix(".json").read_text())
            for shipped in [module, sha256(twin_format.shipped(module.read_bytes(), False)).hexdigest()]:
                with self.subTest(module=module.name, shipped=shipped):
                    self.assertEqual(symbolize(shipped, STORED / "symbols", locations_of(expected)), expected)

    def test_a_log_gets_the_same_answers(self):
        placed = 0
        for module in sorted(STORED.glob("*.spv")):
            shipped = module.read_bytes()
            texts = quotes.by_index(shipped)
            results = symbolize(module, STORED / "symbols", [f"index:{index}" for index in texts])
            name = sha256(twin_format.shipped(shipped, False)).hexdigest()
            log = "".join(f"Shader Module ({name})(0x1)\nSPIR-V Instruction: {text}\n" for text in texts.values())
            output = tools.run(tools.built("spvopt"), "symbolize", f"--symbols={STORED / 'symbols'}",
                               stdin=log.encode())
            for result, addition in zip(results, output.stdout.decode().split("Shader Module")[1:], strict=True):
                with self.subTest(module=module.name, result=result):
                    for frame in result["frames"] if "fits more than" not in addition else []:
                        placed += 1
                        line = f":{frame['line']}" if frame["line"] else ""
                        self.assertIn(f"{frame['function'] or '??'}{frame['file'] and ' at ' or ''}"
                                      f"{frame['file'] or ''}{line}", addition)
        self.assertGreater(placed, 300)

    def test_a_twin_needs_neither_a_known_grammar_nor_valid_code(self):
        shipped = (STORED / "debug-inlined-call-chain.comp.spv").read_bytes()
        expected = json.loads((STORED / "debug-inlined-call-chain.comp.json").read_text())
        [path] = (STORED / "symbols").glob(f"{sha256(shipped).hexdigest()}-*")

        def from_the_future(module):
            """SPIR-V 1.9, with new opcodes for OpTypeInt and OpIMul, and OpIAdd turned into OpFAdd."""
            words = spirv.read_words(module)
            words[1] = 0x10900
            for offset in twin_format.offsets(words):
                words[offset] += {21: 60000, 132: 60000, 128: 1}.get(words[offset] & 0xffff, 0)
            return struct.pack(f"<{len(words)}I", *words)

        code_hash = sha256(from_the_future(shipped)).hexdigest()
        twin = from_the_future(path.read_bytes()).replace(path.name[:64].encode(), code_hash.encode())
        for result in expected:
            result["opcode"] = {"OpIMul": "opcode 60132", "OpIAdd": "OpFAdd"}.get(result["opcode"], result["opcode"])
        product = spirv.Module(shipped).all("OpIMul")[0]
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "x.dbg.spv").write_bytes(twin)
            *results, by_id = symbolize(code_hash, folder, [*locations_of(expected), f"%{product.result}"])
        self.assertEqual(results, expected)
        self.assertEqual((by_id["opcode"], by_id["frames"][0]["function"]), ("opcode 60132", "scale"))
