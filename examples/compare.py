"""Prints the sizes of a module before and after optimizing, and what a debugger can still show of each variable.

usage: PYTHONPATH=tests python3 examples/compare.py BEFORE.spv AFTER.spv SHIPPED.spv
"""

import sys
from pathlib import Path

from support.debug_model import ENTRY_OPS, GONE, mapping_of, scope_chain
from support.spirv import Module


def print_sizes(binaries: dict[str, bytes]) -> None:
    print(f"{'':28}{'bytes':>8}{'instructions':>14}{'calls':>7}{'local variables in memory':>27}")
    for label, binary in binaries.items():
        module = Module(binary)
        locals_in_memory = sum(inst.op == "OpVariable" for function in module.functions
                               for block in function.blocks for inst in block.instructions)
        print(f"{label:28}{len(binary):8}{module.real_instruction_count():14}"
              f"{len(module.all('OpFunctionCall')):7}{locals_in_memory:27}")


def print_variables(module: Module) -> None:
    visible = {entry.operands[0] for entry in module.all(*ENTRY_OPS) if mapping_of(module, entry).value != GONE}
    variables = [variable.result for variable in module.all("DebugLocalVariable")]
    names: dict[str, list[str]] = {}
    for variable in variables:
        *_, function = scope_chain(module, variable)
        note = "" if variable in visible else " (optimized away)"
        names.setdefault(module.name_of(function), []).append(module.name_of(variable) + note)
    print(f"A debugger still shows {len(visible)} of {len(variables)} source variables:")
    for function_name, listed in names.items():
        print(f"  {function_name + ':':10}{', '.join(listed)}")


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    before, after, shipped = (Path(argument).read_bytes() for argument in sys.argv[1:])
    print_sizes({"input": before, "optimized, with debug info": after, "optimized and stripped": shipped})
    print()
    print_variables(Module(after))


if __name__ == "__main__":
    main()
