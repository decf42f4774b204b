#!/usr/bin/env python3
"""Puts random programs and transformed variants of them through the optimizer, and shrinks what fails.

The status is 1 if anything failed, or too little could be judged. docs/internals/fuzzing.md describes the checks.
"""

from __future__ import annotations

import argparse
import contextlib
import functools
import gc
import itertools
import math
import os
import random
import signal
import sys
import time
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])

from fuzz.checks import BATCH_FAULT, Fault, Judge
from fuzz.shrink import Shrinker
from fuzz.subject import BadInput, Pipeline, flags_of, pipelines_of, subjects_of
from support import tools
from support.arguments import at_least, folder_to_write

DEFAULT_ORDERS = 3
SEEDS_AHEAD = 4  # for each process, so that one slow seed leaves no process idle
SEEDS_PER_REPORT = 250
MOST_UNUSABLE_SHARE = 0.1  # glslang spoils far fewer, so more means that the generator or a transformation is broken


@dataclass
class Failure:
    seed: int
    form: str
    pipeline: Pipeline
    fault: Fault

    def __str__(self) -> str:
        return f"seed {self.seed}, {self.form}, --passes={','.join(self.pipeline)}\n    {self.fault}"


@dataclass
class Outcome:
    counts: Counter[str] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)
    bad_inputs: list[str] = field(default_factory=list)


def try_seed(seed: int, orders: int = DEFAULT_ORDERS) -> Outcome:
    outcome = Outcome()
    subjects = subjects_of(seed)
    for form, subject in subjects.items():
        try:
            judge = Judge(subject.module(), subject.target_env)
        except (BadInput, Fault) as error:
            outcome.bad_inputs.append(f"seed {seed}, {form}: {error}")
            break
        outcome.counts[f"{form}s"] += 1
        # A variant is only as sound as the passes that opened it, so the program goes through those too.
        pipelines = pipelines_of(seed, form, orders) + [subjects["variant"].opening] * (form == "program")
        batch_fault = judge.prepare([",".join(pipeline) for pipeline in pipelines])
        failures = [Failure(seed, form, pipeline, fault)
                    for pipeline in pipelines if (fault := judge.first_fault(flags_of(pipeline)))]
        outcome.failures += failures or ([Failure(seed, form, (), batch_fault)] if batch_fault else [])
        outcome.counts.update(pipelines=len(pipelines), values=judge.values_judged)
        if not judge.conclusive_runs and not outcome.failures:
            outcome.bad_inputs.append(f"seed {seed}, {form}: the oracle had no conclusive run")
    return outcome


def shrink(failure: Failure, folder: Path) -> str:
    reproducer = Shrinker(subjects_of(failure.seed)[failure.form], failure.pipeline, failure.fault).run()
    path = folder / f"{failure.form}-{failure.seed}{reproducer.suffix}"
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(reproducer.text())
    return f"{path}: {reproducer.fault.kind} in {reproducer.culprit}"


def try_seed_in_bulk(seed: int, orders: int) -> Outcome:
    """The oracle makes millions of short-lived objects, and looking for cycles among them once is enough."""
    gc.disable()
    try:
        return try_seed(seed, orders)
    finally:
        gc.collect(0)


def outcomes(pool: ProcessPoolExecutor, arguments: argparse.Namespace) -> Iterator[Outcome]:
    """In the order of the seeds, so that those seen are always a range."""
    deadline = time.monotonic() + (arguments.seconds or (math.inf if arguments.count else 60))
    seeds = itertools.islice(itertools.count(arguments.seed), arguments.count)
    running: deque[Future[Outcome]] = deque()
    for seed in itertools.takewhile(lambda _: time.monotonic() < deadline, seeds):
        running.append(pool.submit(try_seed_in_bulk, seed, arguments.orders))
        if len(running) > SEEDS_AHEAD * arguments.jobs:
            yield running.popleft().result()
    yield from (each.result() for each in running)


def most_varied(failures: list[Failure], count: int) -> list[Failure]:
    """One failure of each subject, taking turns between the kinds of fault."""
    turns: Counter[str] = Counter()

    def turn(failure: Failure) -> int:
        turns[failure.fault.kind] += 1
        return turns[failure.fault.kind]

    shrinkable = {(each.seed, each.form): each for each in failures if each.fault.kind != BATCH_FAULT}
    return sorted(shrinkable.values(), key=turn)[:count]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog="./dev fuzz --target NAME runs libFuzzer instead.")
    parser.add_argument("--seconds", type=at_least(1),
                        help="start no seed after this long (default 60, without --count)")
    parser.add_argument("--count", type=at_least(1), help="seeds to try; each is a program and a variant")
    parser.add_argument("--seed", type=int, default=random.randrange(10**9), help="the first seed (default: random)")
    parser.add_argument("--orders", type=at_least(0), default=DEFAULT_ORDERS,
                        help="random pass orders for each module (default %(default)s)")
    parser.add_argument("--shrink", type=at_least(0), default=5, metavar="N",
                        help="failures to shrink at the end (default %(default)s)")
    parser.add_argument("--out", type=folder_to_write, default=tools.BUILD_DIR / "fuzz",
                        help="the folder for shrunk failures")
    parser.add_argument("-j", "--jobs", type=at_least(1), default=os.cpu_count(),
                        help="processes (default: one for each core)")
    arguments = parser.parse_args()
    try:
        tools.built("spvopt")
    except FileNotFoundError as error:
        parser.error(str(error))
    return arguments


def totals(first_seed: int, counts: Counter[str]) -> str:
    names = ("programs", "variants", "pipelines", "values", "unusable", "failed")
    figures = ", ".join(f"{counts[name]} {name}" for name in names)
    return f"{counts['seeds']} seeds from {first_seed}: {figures}; go on with --seed {first_seed + counts['seeds']}"


def has_tested_enough(counts: Counter[str]) -> bool:
    return counts["variants"] > 0 and counts["unusable"] <= max(1, MOST_UNUSABLE_SHARE * counts["seeds"])


def main() -> int:
    arguments = parse_arguments()
    say = functools.partial(print, flush=True)
    say(f"starting at seed {arguments.seed}")
    counts: Counter[str] = Counter()
    failures: list[Failure] = []
    ignore_interrupts = functools.partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    with ProcessPoolExecutor(arguments.jobs, initializer=ignore_interrupts) as pool:
        with contextlib.suppress(KeyboardInterrupt):
            for outcome in outcomes(pool, arguments):
                counts.update(outcome.counts, seeds=1, unusable=len(outcome.bad_inputs), failed=len(outcome.failures))
                failures += outcome.failures
                for message in outcome.bad_inputs:
                    say(f"UNUSABLE {message}")
                for failure in outcome.failures:
                    say(f"FAILED {failure}")
                if counts["seeds"] % SEEDS_PER_REPORT == 0:
                    say(totals(arguments.seed, counts))
        for line in pool.map(shrink, most_varied(failures, arguments.shrink), itertools.repeat(arguments.out)):
            say(line)
    for kind, count in Counter(failure.fault.kind for failure in failures).most_common():
        say(f"{count} {kind}")
    say(totals(arguments.seed, counts))
    if not has_tested_enough(counts):
        say("too few of the seeds could be judged for this to count as a pass")
        return 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
