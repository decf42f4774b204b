#!/usr/bin/env python3
"""Runs tests/*/test_*.py on every core, and ends with one line of totals."""

from __future__ import annotations

import argparse
import importlib
import multiprocessing
import os
import sys
import time
import unittest
from collections import Counter, defaultdict
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path

TESTS = Path(__file__).resolve().parent
BATCH_SIZE = 24
SECONDS_BETWEEN_LOG_LINES = 15


@dataclass
class Batch:
    """Tests of one class. Each batch gets a fresh process, so two folders may have modules of the same name."""

    file: Path
    case: str
    tests: list[str]


@dataclass
class Outcome:
    passed: int = 0
    failures: dict[str, str] = field(default_factory=dict)
    skip_reasons: list[str] = field(default_factory=list)
    cpu_seconds: float = 0


def load_cases(file: Path) -> dict[str, type[unittest.TestCase]]:
    sys.path[:0] = [str(file.parent), str(TESTS)]
    members = vars(importlib.import_module(file.stem))
    return {name: member for name, member in members.items()
            if isinstance(member, type) and issubclass(member, unittest.TestCase)}


def full_name(file: Path, case: str, test: str) -> str:
    return f"{file.relative_to(TESTS)} {case}.{test}"


def list_batches(file: Path, patterns: list[str]) -> list[Batch]:
    batches = []
    for name, case in load_cases(file).items():
        tests = [test for test in unittest.defaultTestLoader.getTestCaseNames(case)
                 if not patterns or any(pattern in full_name(file, name, test) for pattern in patterns)]
        batches += [Batch(file, name, tests[start:start + BATCH_SIZE]) for start in range(0, len(tests), BATCH_SIZE)]
    return batches


class Recorder(unittest.TestResult):
    """Also counts the successes, which `testsRun` does not give once subtests or class fixtures fail."""

    passed = 0

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.passed += 1


def run_batch(batch: Batch) -> Outcome:
    case = load_cases(batch.file)[batch.case]
    result = Recorder()
    unittest.TestSuite(map(case, batch.tests)).run(result)
    outcome = Outcome(result.passed, skip_reasons=[reason for _, reason in result.skipped])
    unexpected = [(test, "passed, but is marked as an expected failure\n") for test in result.unexpectedSuccesses]
    for test, report in result.errors + result.failures + result.expectedFailures + unexpected:
        whole_test = getattr(test, "test_case", test)  # the failed subtests of one test count once
        name = f"{batch.file.parent.name}/{whole_test.id()}"
        subtest = test.id().removeprefix(whole_test.id())
        outcome.failures[name] = f"{outcome.failures.get(name, '')}{subtest}\n{report}"
    outcome.cpu_seconds = sum(os.times()[:4])
    return outcome


class Progress:
    """On stderr: a line that is rewritten on a terminal, and a new one now and then in a log."""

    def __init__(self) -> None:
        self.on_terminal = sys.stderr.isatty()
        self.started = self.last_line = time.monotonic()

    def show(self, done: int, total: int, failed: int) -> None:
        now = time.monotonic()
        text = f"{done} of {total} tests run in {now - self.started:.0f} s, failures: {failed}"
        if self.on_terminal:
            print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
        elif now - self.last_line >= SECONDS_BETWEEN_LOG_LINES:
            self.last_line = now
            print(text, file=sys.stderr, flush=True)

    def hide(self) -> None:
        if self.on_terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", metavar="TEXT",
                        help="run only tests with this text in 'folder/file.py Class.test'")
    parser.add_argument("--only", default="*", metavar="FOLDER", help="run only this folder of tests")
    parser.add_argument("--skip", action="append", default=[], metavar="FOLDER", help="leave out a folder of tests")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--times", action="store_true", help="print the CPU time of each file of tests")
    arguments = parser.parse_args()
    os.environ.setdefault("SPVOPT_BUILD_DIR", str(TESTS.parent / "build"))

    passed = failed = done = 0
    progress = Progress()
    skipped: Counter[str] = Counter()
    cpu_seconds: dict[Path, float] = defaultdict(float)
    with ProcessPoolExecutor(arguments.jobs, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        files = [file for file in sorted(TESTS.glob(f"{arguments.only}/test_*.py"))
                 if file.parent.name not in arguments.skip]
        listings = [pool.submit(list_batches, file, arguments.patterns) for file in files]
        batches = {pool.submit(run_batch, batch): batch for each in listings for batch in each.result()}
        pending, total = set(batches), sum(len(batch.tests) for batch in batches.values())
        while pending:
            progress.show(done, total, failed)
            ended, pending = wait(pending, timeout=1, return_when=FIRST_COMPLETED)
            progress.hide()
            for finished in ended:
                outcome = finished.result()
                cpu_seconds[batches[finished].file] += outcome.cpu_seconds
                done += len(batches[finished].tests)
                passed += outcome.passed
                failed += len(outcome.failures)
                skipped.update(outcome.skip_reasons)
                for name, report in outcome.failures.items():
                    print(f"FAILED {name}{report}", flush=True)

    if arguments.times:
        for file, seconds in sorted(cpu_seconds.items(), key=lambda item: item[1]):
            print(f"{seconds:7.1f} s  {file.relative_to(TESTS)}")
    for reason, count in sorted(skipped.items()):
        print(f"skipped {count}: {reason}")
    if not batches:
        print(f"no test has any of these in its name: {', '.join(arguments.patterns)}")
    print(f"{passed} passed, {failed} failed, {skipped.total()} skipped")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
