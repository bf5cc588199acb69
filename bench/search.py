#!/usr/bin/env python3
"""Compares `psm optimize` with pymoo's NSGA-II on standard problems, for the same number of runs: search.py PSM

Each problem is written once, in expressions that psm and Python both read. Every run of either side counts towards its
front, and pymoo gets the best of several population sizes.
"""

import csv
import math
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import CodeType
from typing import Any

import numpy
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.mixed import MixedVariableDuplicateElimination, MixedVariableMating, MixedVariableSampling
from pymoo.core.problem import ElementwiseProblem
from pymoo.core.variable import Choice, Integer, Real
from pymoo.indicators.hv import HV
from pymoo.optimize import minimize

BUDGETS = [60, 200, 2000]
SEEDS = range(7)
MATH = {"sqrt": math.sqrt, "sin": math.sin, "cos": math.cos, "exp": math.exp, "PI": math.pi}
Point = list[float]


@dataclass
class Problem:
    name: str
    ranges: list[tuple[float, float]]
    """Of x0, x1 and so on. A range of ints is one of whole numbers."""
    objectives: list[str]
    """To be minimised."""
    reference: Point
    """The corner of the hypervolume. With one objective, it is the least possible value."""
    constraints: list[str] = field(default_factory=list)
    """Each must be at most 0."""
    kinds: list[float] = field(default_factory=list)
    """The values of `k`, which is chosen by a name that tells nothing of their order."""

    def source(self) -> str:
        # Defaults at the upper ends give psm's first run no head start.
        lines = [
            f"param {'int' if isinstance(low, int) else 'double'} p{at} = {high} range({low}, {high});"
            f" double x{at} = p{at};"
            for at, (low, high) in enumerate(self.ranges)
        ]
        if self.kinds:
            names = ", ".join(f'"k{at}"' for at in range(len(self.kinds)))
            lines.append(f'param String kind = "k0" options({names}); double k = 0;')
            lines += [f'if (kind == "k{at}") {{ k = {value}; }}' for at, value in enumerate(self.kinds)]
        lines += [f'report("f{at}", {text});' for at, text in enumerate(self.objectives)]
        lines += [f'report("g{at}", {text});' for at, text in enumerate(self.constraints)]
        return "\n".join(lines)

    def arguments(self) -> list[str]:
        return [
            *(f"--vary=p{at}" for at in range(len(self.ranges))),
            *["--vary=kind"] * bool(self.kinds),
            *(f"--min=f{at}" for at in range(len(self.objectives))),
            *(f"--require=g{at} <= 0" for at in range(len(self.constraints))),
        ]

    @cached_property
    def code(self) -> CodeType:
        return compile(f"[{', '.join(self.objectives)}], [{', '.join(self.constraints)}]", self.name, "eval")

    def merit(self, feasible: list[Point]) -> float:
        """More is better: the hypervolume, or minus the gap to the least possible value."""
        if len(self.objectives) == 1:
            return self.reference[0] - min((point[0] for point in feasible), default=math.inf)
        return float(HV(ref_point=numpy.array(self.reference))(numpy.array(feasible))) if feasible else 0.0


def total(term: str, positions: range) -> str:
    return "(" + " + ".join(term.replace("#", f"x{at}").replace("$", f"x{at + 1}") for at in positions) + ")"


ZDT = f"(1 + {total('#', range(1, 10))})"
DTLZ = f"(1 + {total('(# - 0.5) * (# - 0.5)', range(2, 7))})"
BENT = f"(1 + {total('(# - 0.2 - 0.6 * x0) * (# - 0.2 - 0.6 * x0)', range(1, 6))} * 4)"
PROBLEMS = [
    Problem("ZDT1", [(0.0, 1.0)] * 10, ["x0", f"{ZDT} - sqrt(x0 * {ZDT})"], [1.1, 5]),
    Problem("ZDT3", [(0.0, 1.0)] * 10, ["x0", f"{ZDT} - sqrt(x0 * {ZDT}) - x0 * sin(10 * PI * x0)"], [1.1, 5]),
    Problem("Params that move together", [(0.0, 1.0)] * 6, ["x0", f"{BENT} * (1 - x0 * x0 / {BENT})"], [1.1, 2]),
    Problem(
        "DTLZ2, with three objectives",
        [(0.0, 1.0)] * 7,
        [
            f"{DTLZ} * cos(x0 * PI / 2) * cos(x1 * PI / 2)",
            f"{DTLZ} * cos(x0 * PI / 2) * sin(x1 * PI / 2)",
            f"{DTLZ} * sin(x0 * PI / 2)",
        ],
        [1.3, 1.3, 1.3],
    ),
    Problem(
        "OSY, with six requirements",
        [(0.0, 10.0), (0.0, 10.0), (1.0, 5.0), (0.0, 6.0), (1.0, 5.0), (0.0, 10.0)],
        [
            "-25 * (x0 - 2) * (x0 - 2) - (x1 - 2) * (x1 - 2) - (x2 - 1) * (x2 - 1) - (x3 - 4) * (x3 - 4)"
            " - (x4 - 1) * (x4 - 1)",
            total("# * #", range(6)),
        ],
        [0, 100],
        [
            "(2 - x0 - x1) / 2",
            "(x0 + x1 - 6) / 6",
            "(x1 - x0 - 2) / 2",
            "(x0 - 3 * x1 - 2) / 2",
            "((x2 - 3) * (x2 - 3) + x3 - 4) / 4",
            "(4 - (x4 - 3) * (x4 - 3) - x5) / 4",
        ],
    ),
    Problem(
        "A block of flats, with ints and options",
        [(2, 20), (1, 8), (10.0, 18.0), (6.0, 40.0), (0, 3)],
        [
            "-x0 * x1 * x2 * (1 - 0.04 * x4) * (1.2 - 0.2 * k) / 1000",
            "x0 * 3 / x3 * (1 - 1 / (x1 + 0.5)) * (2 - k) + x2 / 40 - 0.05 * x4",
        ],
        [0, 4],
        ["(x1 * x2 + (x1 - 1) * x3 - 140) / 140", "(x0 - 14 - 2 * x4) / 14"],
        [0.9, 0.3, 1.3, 0.6, 1.1],
    ),
    Problem(
        "Only ints",
        [(0, 9)] * 6,
        [total("(# - 2) * (# - 2)", range(6)), total("(# + $ - 13) * (# + $ - 13)", range(5))],
        [150, 400],
    ),
    Problem(
        "Rosenbrock, with one objective",
        [(-2.0, 2.0)] * 5,
        [total("100 * ($ - # * #) * ($ - # * #) + (1 - #) * (1 - #)", range(4))],
        [0],
    ),
    Problem(
        "Rastrigin, with one objective",
        [(-4.0, 6.0)] * 5,
        [total("10 + # * # - 10 * cos(2 * PI * #)", range(5))],
        [0],
    ),
]


def psm_merit(psm: Path, problem: Problem, budget: int, seed: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "problem.psm"
        file.write_text(problem.source())
        command = [str(psm), "optimize", str(file), *problem.arguments(), f"--runs={budget}", f"--seed={seed}"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    rows = list(csv.DictReader(done.stdout.splitlines()))
    if len(rows) != budget:
        sys.exit(f"{problem.name} has {len(rows)} runs of {budget}: {done.stderr}")
    front = [row for row in rows if row["pareto"] == "1"]
    return problem.merit([[float(row[f"report.f{at}"]) for at in range(len(problem.objectives))] for row in front])


class Peer(ElementwiseProblem):  # type: ignore[misc]
    """The problem as pymoo takes it. It notes every run."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.names = problem, [f"x{at}" for at in range(len(problem.ranges))]
        self.runs: list[tuple[Point, Point]] = []
        self.is_mixed = bool(problem.kinds) or any(isinstance(low, int) for low, _ in problem.ranges)
        sizes = {"n_obj": len(problem.objectives), "n_ieq_constr": len(problem.constraints)}
        if self.is_mixed:
            ranges = zip(self.names, problem.ranges, strict=True)
            variables = {name: (Integer if isinstance(ends[0], int) else Real)(bounds=ends) for name, ends in ranges}
            super().__init__(vars=variables | ({"k": Choice(options=problem.kinds)} if problem.kinds else {}), **sizes)
        else:
            lows, highs = numpy.array(problem.ranges).T
            super().__init__(n_var=len(self.names), xl=lows, xu=highs, **sizes)

    def _evaluate(self, x: Any, out: dict[str, Point], *_: Any, **__: Any) -> None:
        values = x if self.is_mixed else dict(zip(self.names, x, strict=True))
        out["F"], out["G"] = eval(self.problem.code, MATH | values)
        self.runs.append((out["F"], out["G"]))


def pymoo_merit(problem: Problem, budget: int, seed: int, population: int) -> float:
    peer, unique = Peer(problem), MixedVariableDuplicateElimination()
    mixed = {
        "sampling": MixedVariableSampling(),
        "mating": MixedVariableMating(eliminate_duplicates=unique),
        "eliminate_duplicates": unique,
    }
    minimize(peer, NSGA2(pop_size=population, **(mixed if peer.is_mixed else {})), ("n_eval", budget), seed=seed)
    return problem.merit([point for point, excesses in peer.runs[:budget] if all(one <= 0 for one in excesses)])


def pymoo_best(problem: Problem, budget: int) -> float:
    populations = (10, 20) if budget < 1000 else (20, 40, 100)
    return max(statistics.median(pymoo_merit(problem, budget, seed, size) for seed in SEEDS) for size in populations)


def comparisons(psm: Path) -> Iterator[tuple[str, float, float]]:
    """A name, and two medians of which the first is the larger where psm is ahead."""
    for problem in PROBLEMS:
        for budget in BUDGETS:
            ours = statistics.median(psm_merit(psm, problem, budget, seed) for seed in SEEDS)
            theirs = pymoo_best(problem, budget)
            if len(problem.objectives) == 1:
                yield f"{problem.name}, {budget:,} runs, gap to the best: pymoo / psm", -theirs, -ours
            else:
                yield f"{problem.name}, {budget:,} runs, hypervolume: psm / pymoo", ours, theirs


if __name__ == "__main__":
    for name, first, second in comparisons(Path(sys.argv[1]).resolve()):
        print(name, first, second, sep="\t", flush=True)
