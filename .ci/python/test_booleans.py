"""Compares every route through a boolean with manifold3d, on seeded chains of nearly flush solids.

PSM_SEEDS=10 tries ten times as many.
"""

import json
import operator
import os
import subprocess
from functools import reduce
from pathlib import Path

import manifold3d
import numpy

PROJECT = Path(__file__).resolve().parents[2]
OPERATIONS = {"Union": operator.add, "Subtract": operator.sub, "Intersect": operator.xor}
# These chains have knife edges, crossing hairs and triangles back to back. The last needs exact arithmetic.
DELICATE = [186, 457, 497, 1011, 1174, 1361, 1526, 3548]


def measured(chain, nudge):
    """The volume after each step and the largest area, with each operand moved by up to `nudge`."""
    draw = numpy.random.default_rng(chain["seed"])

    def solid(points, triangles):
        moved = numpy.array(points) + draw.uniform(-nudge, nudge, 3)
        return manifold3d.Manifold(manifold3d.Mesh64(moved, numpy.array(triangles, dtype=numpy.uint64)))

    result = solid(*chain["first"])
    volumes, area = [], result.surface_area()
    for name, operands in chain["steps"]:
        result = OPERATIONS[name](result, reduce(operator.add, (solid(*operand) for operand in operands)))
        volumes.append(result.volume())
        area = max(area, result.surface_area())
    return numpy.array(volumes), area


def test_every_route_gives_the_volumes_that_manifold3d_does():
    subprocess.run(["cargo", "build", "--quiet", "--workspace", "--examples"], cwd=PROJECT, check=True)
    seeds = [*range(100, 100 + 100 * int(os.environ.get("PSM_SEEDS", 1))), *DELICATE]
    lines = subprocess.check_output([PROJECT / "target/debug/examples/chains", *map(str, seeds)]).splitlines()
    assert len(lines) == len(seeds)
    wrong = []
    for chain in map(json.loads, lines):
        flush, area = measured(chain, 0)
        nudged, _ = measured(chain, 1e-6)
        # Nearly flush faces can mislead manifold3d too. It shows in a result that a nudge changes by more than it can.
        is_steady = numpy.abs(flush - nudged).max() <= 1e-5 * area
        expected, slack = (flush, 3e-8 * area) if is_steady else (nudged, 1e-5 * area)
        wrong += [
            (chain["seed"], way) for way, found in chain["volumes"].items() if abs(found - expected).max() > slack
        ]
    assert wrong == []
