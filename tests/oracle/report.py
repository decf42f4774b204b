"""The outcome of comparing two modules."""
import collections
import dataclasses

MODELS = ("path", "static")


class Finding(collections.namedtuple("Finding", "kind model message")):
    """docs/internals/oracle.md lists the kinds. `model` is one of MODELS, or None for real execution."""

    def __str__(self):
        return f"{self.kind}{f' ({self.model} model)' if self.model else ''}: {self.message}"


@dataclasses.dataclass
class Report:
    findings: list = dataclasses.field(default_factory=list)
    unjudged: list = dataclasses.field(default_factory=list)  # why an entry point had no conclusive run
    runs: int = 0  # the conclusive ones
    counts: dict = dataclasses.field(default_factory=lambda: {model: collections.Counter() for model in MODELS})

    def figures(self, model):
        """Percentages by name, less those that have nothing to count."""
        counts = self.counts[model]
        ratios = {
            "available": (counts["available"], counts["available"] + counts["missing"]),
            "globals available": (counts["global_available"], counts["global_available"] + counts["global_missing"]),
            "lines kept": (counts["lines_kept"], counts["lines"]),
            "lines reordered": (counts["lines_reordered"], counts["lines"]),
            "unlocated": (counts["unlocated_steps"], counts["steps"]),
            "stops not judged": (counts["unjudged_stops"], counts["stops"]),
        }
        return {name: 100 * part / whole for name, (part, whole) in ratios.items() if whole}

    def values_of(self, name: str, model: str) -> tuple[int, int]:
        """How many scalars of the variables with this name were available at a stop, and how many were missing."""
        return self.counts[model]["available", name], self.counts[model]["missing", name]

    def describe_findings(self, limit):
        """Takes turns between kinds and models, so that a flood of one does not hide the others."""
        turns = collections.Counter()

        def turn(finding):
            turns[finding[:2]] += 1
            return turns[finding[:2]]
        lines = [str(finding) for finding in sorted(self.findings, key=turn)[:limit]]
        return lines + ([f"and {len(self.findings) - limit} more"] if len(self.findings) > limit else [])
