"""Judges an optimized module against its original, or a folder of them against another.

Exit status: 0 if nothing is wrong, 1 if something is, 2 if nothing could be judged.
"""
import argparse
import collections
import json
import statistics
import sys
from pathlib import Path

from .debugify import debugify
from .errors import Malformed
from .report import MODELS, Report
from .verdict import DEFAULT_RUNS, Reference

FINDINGS_SHOWN = 6


def parse_spec_constants(text):
    return {int(spec_id): value for spec_id, value in (pair.split("=") for pair in text.split(","))}


def _parse_arguments(arguments):
    parser = argparse.ArgumentParser(prog="oracle", description=__doc__)
    parser.add_argument("original", type=Path)
    parser.add_argument("optimized", type=Path)
    parser.add_argument("--debugify", action="store_true",
                        help="judge nothing: write ORIGINAL to OPTIMIZED with made-up debug info")
    parser.add_argument("--runs", type=int, default=DEFAULT_RUNS, help="sets of inputs for each entry point")
    parser.add_argument("--model", choices=MODELS, help="report on one model of a debugger only")
    parser.add_argument("--specialize", type=parse_spec_constants, metavar="ID=VALUE,...",
                        help="the spec constants that the optimizer was told to fix")
    parser.add_argument("--frozen", action="store_true", help="the other spec constants keep their defaults")
    parser.add_argument("--json", action="store_true", help="one object a line for each pair")
    parser.add_argument("-v", "--verbose", action="store_true", help="every finding")
    return parser.parse_args(arguments)


def _judge(original, optimized, options):
    try:
        reference = Reference(original.read_bytes(), runs=options.runs, spec_constants=options.specialize,
                              vary_spec_constants=not options.frozen)
        report = reference.check(optimized.read_bytes())
    except (OSError, Malformed) as error:
        return Report(unjudged=[str(error)])
    if options.model:
        report.findings = [finding for finding in report.findings if finding.model in (None, options.model)]
    return report


def _status(report):
    return "FAILED" if report.findings else "not judged" if report.unjudged else "ok"


def _format_figures(model, figures):
    return f"{model} model: " + ", ".join(f"{value:.1f}% {name}" for name, value in figures.items())


def _print_report(name, report, models, options):
    if options.json:
        print(json.dumps({"module": name, "status": _status(report), "runs": report.runs, "unjudged": report.unjudged,
                          "findings": [finding._asdict() for finding in report.findings],
                          "figures": {model: report.figures(model) for model in models}}), flush=True)
        return
    lines = report.unjudged + report.describe_findings(sys.maxsize if options.verbose else FINDINGS_SHOWN)
    lines += [_format_figures(model, report.figures(model)) for model in models if report.figures(model)]
    print(f"{name}: {_status(report)}, {report.runs} runs", *lines, sep="\n  ", flush=True)


def _print_summary(reports, models):
    statuses = collections.Counter(map(_status, reports))
    print(f"{len(reports)} modules: " + ", ".join(f"{count} {status}" for status, count in statuses.items()))
    for model in models:
        samples = collections.defaultdict(list)
        for report in reports:
            for name, value in report.figures(model).items():
                samples[name].append(value)
        if samples:
            print("  mean,", _format_figures(model, {name: statistics.mean(each) for name, each in samples.items()}))


def main(arguments=None):
    options = _parse_arguments(arguments)
    if options.debugify:
        try:
            options.optimized.write_bytes(debugify(options.original.read_bytes()))
        except (OSError, Malformed, ValueError) as error:
            print(f"oracle: {error}", file=sys.stderr)
            return 2
        return 0

    if options.original.is_dir():
        names = sorted(path.relative_to(options.original) for path in options.original.rglob("*.spv"))
        pairs = {str(name): (options.original / name, options.optimized / name) for name in names}
    else:
        pairs = {str(options.optimized): (options.original, options.optimized)}
    models = [options.model] if options.model else MODELS
    reports = []
    for name, pair in pairs.items():
        reports.append(_judge(*pair, options))
        _print_report(name, reports[-1], models, options)
    if options.original.is_dir() and not options.json:
        _print_summary(reports, models)
    statuses = set(map(_status, reports))
    return 1 if "FAILED" in statuses else 0 if "ok" in statuses else 2
