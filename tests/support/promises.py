"""What must hold for any module under any pipeline."""

from __future__ import annotations

from typing import NamedTuple

from support import cache, debug_rules, spirv, spvopt, tools
from support.spvopt import Job


class Outputs(NamedTuple):
    """What one pipeline makes of one module, by several routes."""

    direct: bytes
    rewritten: bytes  # `direct`, read and written again
    stripped_after: bytes
    stripped_before: bytes
    from_other_byte_order: bytes


def check(module: bytes, flags: list[str], target_env: str | None) -> None:
    """Raises an AssertionError that names the first broken promise."""
    direct = spvopt.optimize(module, *flags, "--validate-after-all")
    after = spvopt.optimize_all([Job(direct), Job(direct, strip=True), Job(module, strip=True)])
    outputs = Outputs(direct, after[Job(direct)], after[Job(direct, strip=True)],
                      spvopt.optimize(after[Job(module, strip=True)], *flags),
                      spvopt.optimize(spirv.swap_bytes(module), *flags))
    verify(module, outputs, target_env, keeps_sources="--debug-info=strip" not in flags)


def sweep(module: bytes) -> dict[str, Outputs]:
    """The outputs under no pass, each preset, each pass alone and the conversions together, by flag."""
    flags = (spvopt.NO_PASS, *spvopt.pipelines(), spvopt.all_conversions(module))
    first = spvopt.optimize_all([Job(module, strip=True), *(Job(module, flag, validate=True) for flag in flags)])
    stripped, swapped = first[Job(module, strip=True)], spirv.swap_bytes(module)
    direct = {flag: first[Job(module, flag, validate=True)] for flag in flags}
    routes = {flag: (Job(output), Job(output, strip=True), Job(stripped, flag), Job(swapped, flag))
              for flag, output in direct.items()}
    second = spvopt.optimize_all(job for jobs in routes.values() for job in jobs)
    return {flag: Outputs(direct[flag], *(second[job] for job in jobs)) for flag, jobs in routes.items()}


def verify(module: bytes, outputs: Outputs, target_env: str | None, keeps_sources: bool = True) -> None:
    error = validation_error(outputs.direct, target_env)
    if error and not validation_error(module, target_env):
        raise AssertionError(f"the input is valid and the output is not\n{error}")
    expect_same(outputs.stripped_after, outputs.stripped_before,
                "optimizing then stripping differs from stripping then optimizing")
    expect_same(outputs.direct, outputs.from_other_byte_order, "the input's byte order changes the output")
    expect_same(outputs.direct, outputs.rewritten, "reading and writing the output changes it")
    if violations := broken_debug_rules(outputs.direct, module if keeps_sources else None):
        raise AssertionError("\n".join(violations[:10]))


@cache.remembered(lambda: tools.identity("spirv-val"))
def validation_error(module: bytes, target_env: str | None) -> str | None:
    return tools.validation_error(module, target_env)


@cache.remembered(tools.grammar_identity)
def broken_debug_rules(output: bytes, original: bytes | None) -> list[str]:
    return [debug_rules.format_violation(violation) for violation in debug_rules.check(output, original=original)]


def expect_same(first: bytes, second: bytes, complaint: str) -> None:
    if first == second or spirv.read_words(first) == spirv.read_words(second):
        return
    for one, other in zip(tools.disassemble(first).splitlines(), tools.disassemble(second).splitlines()):
        if one != other:
            raise AssertionError(f"{complaint}, first at\n< {one}\n> {other}")
    raise AssertionError(f"{complaint}, in the header, the ids or the length")
