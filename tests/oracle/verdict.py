"""Compares optimized modules with their original."""
import contextlib
import functools
import itertools
import math

from . import behaviour, static_model
from .debuginfo import DebugInfo
from .declarations import unsplittable_descriptors
from .errors import Endless, Overflow, Undefined, Unsupported
from .history import History
from .machine import MAX_STEPS, Machine
from .module import Module
from .report import Finding, Report
from .rounding import ExactRounding, Rounding
from .truth import Judge
from .views import PathViewer, StaticViewer
from .world import World

DEFAULT_RUNS = 10
SEEDS_PER_RUN = 2  # how many seeds to try for each run wanted, since some are inconclusive
JITTERED_RUNS = 6
# An entry point gets no further run once it has executed this many steps in all.
STEP_BUDGET = 2500


class _Baseline:
    """One run of the original. Raises Undefined if the run is inconclusive."""

    def __init__(self, info, entry, world, is_watched, jitter=None):
        self.info, self.entry, self.world = info, entry, world
        self.history = History(info) if is_watched and info.has_lines else None
        machine = Machine(info.module, entry, world, observers=[self.history] if self.history else [],
                          rounding=functools.partial(Rounding, jitter=jitter))
        self.events = machine.run()
        self.steps, self.route, self.divergent = machine.steps, machine.route, machine.lane.divergent

    @functools.cached_property
    def exact_events(self):
        """The events with only those floats that have one right value, as far as no other float steers the run."""
        if not self.info.module.restricts_floats(self.entry):
            return []
        machine = Machine(self.info.module, self.entry, self.world, rounding=ExactRounding)
        with contextlib.suppress(Undefined):
            machine.run()
        return machine.effects.events

    @functools.cached_property
    def jittered(self):
        """The same run under jitter, or None if rounding alone can change its route."""
        try:
            runs = [_Baseline(self.info, self.entry, self.world, self.history is not None, jitter)
                    for jitter in range(JITTERED_RUNS)]
        except Undefined:
            return None
        return runs if all(run.route == self.route for run in runs) else None


class Reference:
    """An original module. Its runs are made once, however many optimized versions are checked.

    `spec_constants` and `vary_spec_constants` are as for World. A run that watches the variables costs several times as
    much as one that compares behaviour alone, and `watched_runs` limits how many do.
    """

    def __init__(self, data, *, runs=DEFAULT_RUNS, watched_runs=math.inf, spec_constants=None,
                 vary_spec_constants=True):
        self.info = DebugInfo(Module(data))
        self._runs, self._watched_runs = runs, watched_runs
        self._world = functools.partial(World, spec_constants=spec_constants or {},
                                        vary_spec_constants=vary_spec_constants)
        self._baseline = functools.cache(self._make_baseline)
        self._reports = {}

    def check(self, data):
        if data not in self._reports:
            self._reports[data] = self._check(_Candidate(data))
        return self._reports[data]

    def _make_baseline(self, entry, seed, is_watched):
        """Returns the run, or the error that ended it."""
        try:
            declared = Machine(self.info.module, entry, self._world(seed, unsplittable=()))
            world = self._world(seed, unsplittable=unsplittable_descriptors(declared))
            return _Baseline(self.info, entry, world, is_watched)
        except (Undefined, Unsupported) as error:
            return error

    def _check(self, candidate):
        report = Report()
        report.findings += (Finding("crash", "static", message) for message in static_model.crashes(candidate.info))
        if not self.info.module.entry_points:
            report.unjudged.append("no entry point or exported function")
        for name, entry in self.info.module.entry_points.items():
            if name not in candidate.info.module.entry_points:
                report.findings.append(Finding("behaviour", None, f"the entry point {entry.name} is gone"))
                continue
            try:
                self._check_entry(candidate, entry, report)
            except Undefined as error:
                report.unjudged.append(f"{entry.name}: inconclusive: {error}")
            except Unsupported as error:
                report.unjudged.append(f"{entry.name}: unsupported: {error}")
        return report

    def _check_entry(self, candidate, entry, report):
        """Tries seed after seed. Raises the last one's error if no run is conclusive."""
        runs = steps = wasted_steps = 0
        for seed in range(self._runs * SEEDS_PER_RUN):
            baseline = self._baseline(entry, seed, runs < self._watched_runs)
            if isinstance(baseline, Unsupported):
                raise baseline
            if isinstance(baseline, Undefined):
                error = baseline
                wasted_steps += MAX_STEPS if isinstance(error, Endless) else 0
            elif candidate.compare(baseline, report):
                runs += 1
                steps += baseline.steps
            else:
                error = Undefined("rounding decides a branch")
                wasted_steps += baseline.steps * (1 + JITTERED_RUNS)
            if runs == self._runs or steps > STEP_BUDGET or wasted_steps >= (MAX_STEPS if runs else 2 * MAX_STEPS):
                break
        report.runs += runs
        if not runs:
            raise error


class _Candidate:
    """An optimized module."""

    def __init__(self, data):
        self.info = DebugInfo(Module(data))
        self._mappings = static_model.StaticMappings(self.info)
        self._phi_order_matters = static_model.phi_order_matters(self.info.module)

    def compare(self, baseline, report):
        """Adds one run to the report. Returns False, and adds nothing, if the run proves nothing."""
        viewers = []
        if baseline.history and self.info.has_lines:
            viewers = [PathViewer(self.info), StaticViewer(self.info, self._mappings)]
        if self._phi_order_matters:
            findings = (self._run(baseline, viewers[:1], None)
                        or self._run(baseline, viewers[1:], "static"))
        else:
            findings = self._run(baseline, viewers, None)

        def jittered_histories():
            return [run.history for run in baseline.jittered or ()]
        judges = {} if findings else {each.model: Judge(baseline.history, each, jittered_histories) for each in viewers}
        findings += (finding for judge in judges.values() for finding in judge.findings)
        if findings and baseline.jittered is None:
            return False
        context = f" [{baseline.entry.name}, seed {baseline.world.seed}]"
        report.findings += (finding._replace(message=finding.message + context) for finding in findings)
        for model, judge in judges.items():
            report.counts[model] += judge.counts
        return True

    def _run(self, baseline, viewers, model):
        """Returns a list of the first difference in behaviour, if there is one."""
        module = self.info.module
        entry = module.entry_points[baseline.entry.stage, baseline.entry.name]
        try:
            machine = Machine(module, entry, baseline.world, observers=viewers,
                              sequential_phis=model == "static", max_steps=4 * baseline.steps + 10_000)
            machine.run()
        except Undefined as error:
            kind = "overflow" if isinstance(error, Overflow) else "behaviour"
            return [Finding(kind, model, f"{error}, which the original did not do")]
        first = itertools.islice(_changes(baseline, machine), 1)
        return [Finding(kind, model, message) for kind, message in first]


def _changes(baseline, machine):
    """Yields the kind and description of each way in which a finished run differs from the original's."""
    events = machine.effects.events
    for difference in behaviour.differences(baseline.events, events):
        if not behaviour.is_rounding(difference, [run.events for run in baseline.jittered or ()]):
            kind = "not finite" if behaviour.loses_finiteness(difference) else "behaviour"
            yield kind, behaviour.describe(difference, baseline.events)
    if any(behaviour.differences(baseline.events, events, behaviour.is_identical)):
        for difference in behaviour.differences(baseline.exact_events, events, behaviour.is_identical):
            yield "inexact", behaviour.describe(difference, baseline.events)
    for resource in sorted(machine.lane.divergent - baseline.divergent):
        names = " with ".join(" ".join(map(str, key)) for key in resource)
        yield "divergent", f"{names} is accessed without NonUniform, while the neighbour accesses another descriptor"
