"""Instructions as the validation layer quotes them, less its guess at which operands are ids."""

from __future__ import annotations

import json

from support import spirv, tools, twin_format


def by_index(module: bytes) -> dict[int, str]:
    """The text of each instruction in the module's functions."""
    grammar = {each["opcode"]: each for each in json.loads(tools.core_grammar().read_text())["instructions"]}
    words = spirv.read_words(module)
    texts: dict[int, str] = {}
    for index, offset in enumerate(twin_format.offsets(words)):
        form = grammar[words[offset] & 0xffff]
        if not texts and form["opname"] != "OpFunction":
            continue
        operands = [f"%{word}" for word in words[offset + 1:offset + (words[offset] >> 16)]]
        kinds = [operand["kind"] for operand in form.get("operands", [])]
        result = [operands.pop(kinds.index("IdResult")), "="] if "IdResult" in kinds else []
        texts[index] = " ".join([*result, form["opname"], *operands])
    return texts


def of_code(module: bytes) -> list[str]:
    return list(by_index(module).values())
