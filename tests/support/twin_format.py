"""How a twin gives its shipped module, as docs/reference/symbols.md states it. It shares no code with spvopt."""

from __future__ import annotations

import struct

from support import spirv

NAMES = ("OpName", "OpMemberName")
NOTES = ("OpSource", "OpSourceContinued", "OpSourceExtension", "OpModuleProcessed", "OpLine", "OpNoLine")
ABOUT_AN_ID = ("OpDecorate", "OpMemberDecorate", "OpTypeForwardPointer")  # and their Id and String forms
EXTENDED = ("OpExtInst", "OpExtInstWithForwardRefsKHR")


def offsets(words: list[int]) -> list[int]:
    starts = [spirv.HEADER_WORDS]
    while starts[-1] < len(words):
        starts.append(starts[-1] + (words[starts[-1]] >> 16))
    return starts[:-1]


def shipped(twin: bytes, keep_names: bool) -> bytes:
    words, module = spirv.read_words(twin), spirv.Module(twin)
    last_extended = max((inst.result for inst in module.all(*EXTENDED)), default=0)
    openers = [*(inst.result for inst in module.all("OpString")),
               *(result for result, name in module.imports.items() if name.startswith(spirv.DEBUG_SETS))]
    bound = min((result for result in openers if result > last_extended), default=words[3])
    is_needed = {
        "SPV_KHR_non_semantic_info": any(result < bound and name.startswith("NonSemantic.")
                                         for result, name in module.imports.items()),
        "SPV_KHR_relaxed_extended_instruction": bool(module.all("OpExtInstWithForwardRefsKHR")),
    }

    def ships(inst: spirv.Instruction) -> bool:
        if inst.op in NAMES:
            return keep_names
        if inst.op == "OpExtension":
            return is_needed.get(inst.string(), True)
        return inst.op not in NOTES and (inst.operands[0] if inst.op.startswith(ABOUT_AN_ID) else inst.result) < bound

    kept = [*words[:3], bound, words[4]]
    for inst, start in zip(module.instructions, offsets(words)):
        if ships(inst):
            kept += words[start:start + (words[start] >> 16)]
    return struct.pack(f"<{len(kept)}I", *kept)
