"""Breeds random control-flow graphs, and optimizes each one that spvopt's validator lets through.

SPVOPT_GRAPHS sets how many to try, and SPVOPT_GRAPH_SEED the seed.
"""

import os
import tempfile
import unittest
from collections import Counter
from pathlib import Path
from random import Random

from fuzz import graphs, toolchain
from fuzz.checks import Judge
from fuzz.subject import random_pipeline
from oracle.debugify import debugify
from support import spvopt, tools

BROOD = 500
MOST_BLOCKS = range(7, 17)
JUDGED_OF_EACH_BROOD = 10
ARGUMENTS = (0, 1, 2, 3, 7, 2**31)
FLOW_PASSES = ("inline", "ssa-rewrite", "unroll", "simplify-cfg", "sccp", "adce", "simplify")
# docs/reference/validation.md lists the shapes that spirv-val accepts and spvopt does not.
MOST_REFUSED_SHARE = 0.005


def complaints(modules):
    """What spvopt's validator says of each module, or None."""
    with tempfile.TemporaryDirectory(dir=spvopt.SCRATCH) as folder:
        names = [str(number) for number in range(len(modules))]
        for name, module in zip(names, modules):
            Path(folder, name).write_bytes(module)
        output = tools.run(tools.built("validate_files"), graphs.TARGET_ENV, *names, cwd=Path(folder)).stdout.decode()
    return [None if line.endswith("\tvalid") else line for line in output.splitlines()]


class Graphs(unittest.TestCase):
    def setUp(self):
        tools.require("spirv-val", "2026.4")
        self.rng = Random(int(os.environ.get("SPVOPT_GRAPH_SEED", 1)))
        self.counts = Counter()

    def child_of(self, parents):
        while True:
            graph = self.rng.choice(parents)
            for _ in range(self.rng.randint(1, 3)):
                graph = graphs.mutate(graph, self.rng)
            if len(graph) <= self.rng.choice(MOST_BLOCKS):
                return graph

    def pipelines(self):
        return ("O", self.rng.choice(["Os", "Og", "inline"]), ",".join(random_pipeline(self.rng)[:8]),
                ",".join(self.rng.choices(FLOW_PASSES, k=self.rng.randint(1, 4))))

    def check_outputs(self, modules, valid):
        jobs = {spvopt.Job(module, f"--passes={pipeline}", validate=True): graph
                for graph, module in modules.items() for pipeline in self.pipelines()}
        sources = {(output, jobs[job] in valid): job for job, output in spvopt.optimize_all(jobs).items()}
        for ((output, was_valid), job), complaint in zip(sources.items(), complaints([each for each, _ in sources]),
                                                         strict=True):
            if complaint := complaint or was_valid and toolchain.validation_error(output, graphs.TARGET_ENV):
                self.fail(f"{job.flag} gives {complaint}\n{graphs.text(jobs[job])}")

    def check_meaning(self, graph, module):
        judge, pipelines = Judge(debugify(module), graphs.TARGET_ENV), self.pipelines()
        self.assertIsNone(judge.prepare(pipelines), graphs.text(graph))
        for pipeline in pipelines:
            self.assertIsNone(judge.first_fault([f"--passes={pipeline}"]), f"{pipeline}\n{graphs.text(graph)}")
        self.counts["run"] += bool(judge.conclusive_runs)

    def check_brood(self, brood):
        """Returns the graphs that both validators accept."""
        modules = {graph: toolchain.assemble(graphs.DECLARATIONS + graphs.text(graph), graphs.TARGET_ENV)
                   for graph in brood}
        valid = {graph for graph, module in modules.items() if toolchain.is_valid(module, graphs.TARGET_ENV)}
        accepted = {graph: modules[graph]
                    for graph, complaint in zip(modules, complaints(list(modules.values())), strict=True)
                    if not complaint}
        sound = [graph for graph in accepted if graph in valid]
        self.counts.update(valid=len(valid), refused=len(valid) - len(sound))
        self.check_outputs(accepted, valid)
        finite = [graph for graph in sound if all(graphs.returns(graph, argument) for argument in ARGUMENTS)]
        for graph in finite[:JUDGED_OF_EACH_BROOD]:
            self.check_meaning(graph, modules[graph])
        return sound

    def test_what_is_accepted_stays_valid(self):
        total = int(os.environ.get("SPVOPT_GRAPHS", 5000))
        parents, tried = {graphs.SMALLEST: graphs.SMALLEST}, set()
        while len(tried) < total:
            choices = list(parents.values())
            children = dict.fromkeys(self.child_of(choices) for _ in range(min(BROOD, 30 * len(choices))))
            brood = [graph for graph in children if graph not in tried]
            tried.update(brood)
            parents.update((graphs.shape(graph), graph) for graph in self.check_brood(brood)
                           if len(graphs.reached(graph)) == len(graph))
        self.assertGreater(self.counts["valid"], total / 4)
        self.assertGreater(self.counts["run"], total / BROOD)
        self.assertLess(self.counts["refused"], MOST_REFUSED_SHARE * self.counts["valid"], self.counts)
