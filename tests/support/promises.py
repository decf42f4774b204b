"""What must hold for any module under any pipeline."""

from __future__ import annotations

import functools

from support import debug_rules, spirv, spvopt, tools


def check(module: bytes, flags: list[str], target_env: str | None) -> None:
    """Raises an AssertionError that names the first broken promise."""
    output = spvopt.optimize(module, *flags, "--validate-after-all")

    error = tools.validation_error(output, target_env)
    if error and not tools.validation_error(module, target_env):
        raise AssertionError(f"the input is valid and the output is not\n{error}")

    expect_same(spvopt.strip(output), spvopt.optimize(spvopt.strip(module), *flags),
                "optimizing then stripping differs from stripping then optimizing")
    expect_same(output, spvopt.optimize(spirv.swap_bytes(module), *flags), "the input's byte order changes the output")
    check_output(output, None if "--debug-info=strip" in flags else module)


# Most passes leave most shaders alone, so the same output comes again and again.
@functools.lru_cache(maxsize=16)
def check_output(output: bytes, original: bytes | None) -> None:
    expect_same(output, spvopt.optimize(output), "reading and writing the output changes it")
    violations = debug_rules.check(output, original=original)
    if violations:
        raise AssertionError("\n".join(map(debug_rules.format_violation, violations[:10])))


def expect_same(first: bytes, second: bytes, complaint: str) -> None:
    if spirv.read_words(first) == spirv.read_words(second):
        return
    for one, other in zip(tools.disassemble(first).splitlines(), tools.disassemble(second).splitlines()):
        if one != other:
            raise AssertionError(f"{complaint}, first at\n< {one}\n> {other}")
    raise AssertionError(f"{complaint}, in the header, the ids or the length")
