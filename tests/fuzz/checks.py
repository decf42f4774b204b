"""Judges one module under any pipeline, by every promise that needs no daemon."""

from __future__ import annotations

import contextlib
import functools
import re
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from fuzz import toolchain
from oracle.report import Report
from oracle.verdict import Reference
from support import debug_rules, promises, spvopt, tools
from support.spvopt import Job

BEHAVIOUR_RUNS = 5  # one for each of the oracle's ranges of inputs
TRUTH_RUNS = 2  # a run that watches the variables costs several times as much
HANG_SECONDS = 60
BATCH_FAULT = "batch"
MOST_DEBUG_INFO = 8  # times the size of the input and of the output's code

# Takes a module and flags. Tests put a faulty one in the place of `run_spvopt`.
Optimizer = Callable[..., bytes]


@dataclass
class Fault(Exception):
    """Two faults of one `kind` count as the same while shrinking."""

    kind: str
    message: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


def run_spvopt(module: bytes, *flags: str) -> bytes:
    try:
        result = subprocess.run([tools.built("spvopt"), *flags, "-", "-o", "-"], input=module, capture_output=True,
                                timeout=HANG_SECONDS)
    except subprocess.TimeoutExpired:
        raise Fault("hang", f"no result after {HANG_SECONDS} s") from None
    if result.returncode:
        complaint = result.stderr.decode(errors="replace").strip()
        raise Fault("rejected" if result.returncode == 1 else "crash", complaint or f"status {result.returncode}")
    return result.stdout


def gist(message: str) -> str:
    """The first words of a validator's complaint, without what differs from one module to the next."""
    return " ".join(re.sub(r"'[^']*'|spirv-val|error|line|[^A-Za-z ]", "", message).split()[:6])


class Judge:
    """`module` must be valid in `target_env`."""

    def __init__(self, module: bytes, target_env: str, optimize: Optimizer = run_spvopt) -> None:
        self.module, self.target_env, self._run = module, target_env, optimize
        self.conclusive_runs = 0
        self.values_judged = 0
        self._ready: dict[tuple[object, ...], bytes] = {}
        self._broken_rules = functools.cache(functools.partial(debug_rules.check, original=module))

    def prepare(self, pipelines: list[str]) -> Fault | None:
        """Makes all that `first_fault` will want of spvopt in two processes, rather than four for each pipeline.

        If either fails, the jobs are left to run one by one, which names the one at fault. The fault that is returned
        is for when none of them does: one job has then harmed another.
        """
        flags = [f"--passes={pipeline}" if pipeline else spvopt.NO_PASS for pipeline in pipelines]
        try:
            stripped, *outputs = self._run_batch([Job(self.module, strip=True),
                                                  *(Job(self.module, flag, validate=True) for flag in flags)])
            self._run_batch([*(Job(module, flag) for flag in flags for module in (self.module, stripped)),
                             *(Job(output, strip=True) for output in outputs)])
        except (AssertionError, subprocess.TimeoutExpired) as error:
            return Fault(BATCH_FAULT, str(error))
        return None

    def first_fault(self, flags: list[str], like: Fault | None = None) -> Fault | None:
        """Given `like`, looks only for a fault of that kind, and skips the checks that cannot find one."""
        checks = {"invalid": self._validity, "bytes": self._same_bytes, "size": self._size,
                  "behaviour": self._behaviour, "rule": self._debug_rules, "lie": self._truth}
        try:
            output = self._optimize(self.module, *flags, "--validate-after-all")
            for family, check in checks.items():
                if like is None or like.kind.startswith(family):
                    for fault in check(output, flags):
                        if like is None or fault.kind == like.kind:
                            return fault
        except Fault as fault:
            return fault if like is None or fault.kind == like.kind else None
        return None

    def _run_batch(self, jobs: list[Job]) -> list[bytes]:
        outputs = spvopt.optimize_all(dict.fromkeys(jobs))
        self._ready.update(((job.module, *job.flags()), output) for job, output in outputs.items())
        return list(outputs.values())

    def _optimize(self, module: bytes, *flags: str) -> bytes:
        return self._ready.get((module, *flags)) or self._run(module, *flags)

    def _strip(self, module: bytes) -> bytes:
        key = module, "--debug-info=strip"
        self._ready[key] = self._optimize(*key)
        return self._ready[key]

    @functools.cached_property
    def _reference(self) -> Reference:
        return Reference(self.module, runs=BEHAVIOUR_RUNS, watched_runs=TRUTH_RUNS)

    def _validation_error(self, output: bytes) -> str | None:
        """The code goes first. spirv-val 2026.4 aborts when it quotes the line of an error from a source without text,
        and as a library it would take the campaign with it."""
        with contextlib.suppress(Fault):  # spvopt may refuse to strip what is invalid
            if error := toolchain.validation_error(self._strip(output), self.target_env):
                return error
        return toolchain.validation_error(output, self.target_env)

    def _validity(self, output: bytes, flags: list[str]) -> Iterator[Fault]:
        if error := self._validation_error(output):
            yield Fault(f"invalid ({gist(error)})", error.strip())

    def _same_bytes(self, output: bytes, flags: list[str]) -> Iterator[Fault]:
        pairs = {"second run": (output, self._optimize(self.module, *flags)),
                 "debug info changes the code": (self._strip(output), self._optimize(self._strip(self.module), *flags))}
        for name, pair in pairs.items():
            try:
                promises.expect_same(*pair, "the outputs differ")
            except AssertionError as error:
                yield Fault(f"bytes ({name})", str(error))

    def _size(self, output: bytes, flags: list[str]) -> Iterator[Fault]:
        code = len(self._strip(output))
        if len(output) - code > MOST_DEBUG_INFO * (len(self.module) + code):
            yield Fault("size", f"{len(self.module)} bytes became {len(output)}, of which {code} are code")

    def _debug_rules(self, output: bytes, flags: list[str]) -> Iterator[Fault]:
        for violation in self._broken_rules(output):
            yield Fault(f"rule ({violation.rule})", debug_rules.format_violation(violation))

    def _report(self, output: bytes) -> Report:
        return Report() if self._validation_error(output) else self._reference.check(output)

    def _behaviour(self, output: bytes, flags: list[str]) -> Iterator[Fault]:
        report = self._report(output)
        self.conclusive_runs += report.runs
        for kind, model, message in report.findings:
            if model is None:
                yield Fault(kind if kind == "behaviour" else f"behaviour ({kind})", message)
        if report.unjudged and not self._reference.check(self.module).unjudged:
            yield Fault("behaviour (unjudged)", f"the oracle runs the input but not the output: {report.unjudged[0]}")

    def _truth(self, output: bytes, flags: list[str]) -> Iterator[Fault]:
        report = self._report(output)
        self.values_judged += report.counts["path"]["available"]
        yield from (Fault(f"lie ({finding.kind})", str(finding)) for finding in report.findings if finding.model)
