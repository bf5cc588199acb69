#!/usr/bin/env python3
"""Prints a name, two times in seconds and a goal for each row about the Python package: python.py PSM SITES

Python's side is timed within a new process that has imported psm and numpy, and the command's as a whole process.
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

BENCH = Path(__file__).resolve().parent
ROUNDS = 11
TIMED = """
import sys, time, numpy, psm
start = time.perf_counter()
model = psm.run(sys.argv[1], site=sys.argv[2] if sys.argv[2:] else None)
kept = {}
print(time.perf_counter() - start)
"""
FLAT = "[(mesh.vertices, mesh.triangles) for mesh in model.meshes()]"
JOBS = [
    ("psm.run(…).quantities / the command", "model.quantities", "", "1.2"),
    ("psm.run(…).meshes() / the command with .glb", "model.meshes()", "--quiet -o a.glb", "1.5"),
    ("With all their vertices and triangles read / the same", FLAT, "--quiet -o a.glb", ""),
]


def whole(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def within(work: str, *inputs: str | Path) -> float:
    return float(subprocess.check_output([sys.executable, "-c", TIMED.format(work), *inputs]))


def show(name: str, pairs: list[tuple[float, float]], goal: str) -> None:
    print(name, *map(statistics.median, zip(*pairs, strict=True)), goal, sep="\t")


def main(psm: str, sites: str) -> None:
    for model, file, site in [("1 million bricks", "bricks.psm", []), ("A town", "town.psm", [sites])]:
        for name, work, flags, goal in JOBS:
            command = [psm, "run", str(BENCH / file), *(f"--site={path}" for path in site), *flags.split()]
            pairs = [(within(work, BENCH / file, *site), whole(*command)) for _ in range(ROUNDS)]
            show(f"{model}: {name}", pairs, goal)
    house = ["run", str(BENCH.parent / "examples/house.psm")]
    pairs = [(whole(sys.executable, "-m", "psm", *house), whole(psm, *house)) for _ in range(ROUNDS)]
    show("The house: the wheel's command / the binary", pairs, "")


if __name__ == "__main__":
    main(*sys.argv[1:])
