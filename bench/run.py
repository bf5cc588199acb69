#!/usr/bin/env python3
"""Measures psm against its peers and against itself, as ratios of whole processes in one run.

Needs cargo, a C compiler, manifold3d, embreex, trimesh, pymoo and this checkout's Python package.
The city needs 40 GB in the folder for temporary files. The status is 1 if a ratio misses its goal.
"""

import argparse
import itertools
import json
import math
import multiprocessing
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
Command = Sequence[str | Path]

SHOWPIECES = ["nave", "office", "gate", "district"]
SLABS = [(10, 20), (40, 50)]
LOOPS = [
    ("A query in a rule", "asking", 10_000),
    ("A relation between edits", "editing", 10_000),
    ("Placing what does not clash", "placing", 10_000),
    ("Openings in a wall of bricks", "bricks", 300),
    ("Windows in one wall", "windows", 600),
    ("Studs united with one wall", "studs", 600),
]
ROUTES = {
    "Bounds": "Bricks about a shaft",
    "Clipping": "Bricks about a shaft",
    "Fragments": "Bricks about a pipe",
    "Stitching": "10,000 bricks united",
    "Neighbourhoods": "2,000 windows in a wall",
}


@dataclass
class Row:
    name: str
    first: float
    second: float
    goal: float | None = None
    at_least: bool = False

    def holds(self) -> bool:
        if self.goal is None:
            return True
        return self.first / self.second >= self.goal if self.at_least else self.first / self.second <= self.goal

    def __str__(self) -> str:
        goal = "" if self.goal is None else f"{'≥' if self.at_least else '≤'} {self.goal:g}"
        goal += "" if self.holds() else ", missed"
        return f"| {self.name} | {self.first:.3g} | {self.second:.3g} | {self.first / self.second:.2f} | {goal} |"


def once(command: Command) -> tuple[float, int]:
    """Seconds, and bytes at the peak."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"this failed: {' '.join(map(str, command))}")
    return time.perf_counter() - start, usage.ru_maxrss * 1024


def typical(*commands: Command, rounds: int = 5) -> list[float]:
    """Their median seconds. It takes them in turn, so that a busy moment of the machine falls on all."""
    times = [[once(command)[0] for command in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def cpu_seconds(*commands: Command, rounds: int = 5) -> list[float]:
    """As `typical`, but the time of all their threads together."""

    def spent(command: Command) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        once(command)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    times = [[spent(command) for command in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def footprints(path: Path, count: int = 1000) -> Path:
    """Seeded outlines of 4 to 24 corners."""
    draw, features = random.Random(0), []
    for number in range(count):
        corners = draw.randint(4, 24)
        polar = [(draw.uniform(12, 24), math.tau * at / corners) for at in range(corners)]
        east, north = 5e5 + number % 40 * 50, 5e6 + number // 40 * 50
        ring = [[east + radius * math.cos(angle), north + radius * math.sin(angle)] for radius, angle in polar]
        geometry = {"type": "Polygon", "coordinates": [[*ring, ring[0]]]}
        features.append({"type": "Feature", "properties": {"height": draw.randint(6, 30)}, "geometry": geometry})
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def tiled(sites: Path, path: Path, side: int = 10) -> Path:
    """Copies of all features, in so many rows and columns. Each copy of a feature gets an id of its own."""

    def points(nested: list[Any]) -> list[list[float]]:
        return [point for inner in nested for point in points(inner)] if isinstance(nested[0], list) else [nested]

    def moved(nested: list[Any], east: float, north: float) -> list[Any]:
        if isinstance(nested[0], list):
            return [moved(inner, east, north) for inner in nested]
        return [nested[0] + east, nested[1] + north]

    whole = json.loads(sites.read_text(encoding="utf-8"))
    corners = [point for feature in whole["features"] for point in points(feature["geometry"]["coordinates"])]
    width, depth = (1.01 * (max(axis) - min(axis)) for axis in list(zip(*corners, strict=False))[:2])
    features = []
    for row, column, (number, feature) in itertools.product(range(side), range(side), enumerate(whole["features"])):
        coordinates = moved(feature["geometry"]["coordinates"], column * width, row * depth)
        properties = {**feature["properties"], "id": f"{row}-{column}-{number}"}
        features.append({"properties": properties, "geometry": {**feature["geometry"], "coordinates": coordinates}})
    path.write_text(json.dumps({**whole, "features": [{"type": "Feature", **one} for one in features]}))
    return path


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()


@dataclass
class Suite:
    psm: Path
    shapeml: Path | None
    sites: Path
    town: Path
    baseline: Path | None = None

    def run(self, workload: str, *arguments: str | Path) -> Command:
        return [self.psm, "run", BENCH / f"{workload}.psm", *arguments]

    def example(self, name: str) -> Command:
        return [self.psm, "run", BENCH.parent / "examples" / f"{name}.psm"]

    def against_floor(self) -> Iterator[Row]:
        subprocess.run(["cc", "-O2", BENCH / "floor.c", "-o", "floor"], check=True)
        ours, floor, written = typical(self.run("bricks"), ["./floor"], self.run("bricks", "-o", "a.glb"), rounds=9)
        yield Row("1 million bricks / floor", ours, floor)
        yield Row("The same with .glb / without", written, ours, 3)
        large = self.run("bricks", "-D", "n=1000")
        ours, floor = typical(large, ["./floor", "1000"], rounds=9)
        yield Row("10 million bricks / floor", ours, floor, 3)
        yield Row("Their peak bytes / terminals", once(large)[1], 1e7, 128)
        halvings = (self.run(workload, "-D", "levels=22") for workload in ("halving", "random_halving"))
        even, uneven, floor = typical(*halvings, ["./floor", "419"], rounds=9)
        yield Row("22 halvings / floor for as many boxes", even, floor, 15)
        yield Row("22 random halvings / the same floor", uneven, floor, 15)

    def textures(self) -> Iterator[Row]:
        plain, fitted = (self.run("bricks", "-D", "n=10", "-o", "a.glb"), self.run("fitted", "-o", "fitted.glb"))
        without, textured = typical(plain, fitted, rounds=15)
        yield Row("100,000 bricks as .glb: with a fitted texture / without", textured, without, 2)
        yield Row("The bytes of that file / a million", Path("fitted.glb").stat().st_size, 1e6, 5)

    def operations(self) -> Iterator[Row]:
        jobs = ["written", "own", "imported", "withParam"]
        written, *used = typical(*(self.run("operations", f"-Djob={job}") for job in jobs), rounds=15)
        names = ["an operation of one's own", "an imported one", "one that reads a param of its grammar"]
        for name, seconds in zip(names, used, strict=True):
            yield Row(f"1 million bricks through {name} / its chain written out", seconds, written, 1.2)

    def arrays(self) -> Iterator[Row]:
        one, two = typical(*(self.run("operations", "-Djob=array", "--threads", count) for count in "12"), rounds=9)
        yield Row("rules on an array of 2,000 walls: one thread / two", one, two, 1.2, at_least=True)

    def masonry(self) -> Iterator[Row]:
        for job, name in [("yard", "one yard"), ("houses", "173 houses")]:
            tenth, whole = (self.run("masonry", f"-Djob={job}", f"-Dn={n}") for n in (10, 100))
            few, many, plain = typical(tenth, whole, self.run("bricks"), rounds=9)
            yield Row(f"1 million laid bricks with their mortar, in {name} / 1 million bricks", many, plain, 6)
            yield Row("The same / a tenth of it", many, few, 15)

    def drawings(self) -> Iterator[Row]:
        drawn, pictured = typical(*([*self.example("house"), "-o", name] for name in ("a.pdf", "a.png")), rounds=9)
        yield Row("The house: its set of drawings / its .png", drawn, pictured, 5)
        jobs = [
            ("a cottage", *(self.run("cottage", f"-Dn={n}", "-o", "a.pdf", "--scale", "20") for n in (1, 12.5))),
            ("plain walls", *(self.run("bricks", f"-Dn={n}", "-o", "a.pdf") for n in (10, 100))),
            ("laid houses", *(self.run("masonry", "-Djob=houses", f"-Dn={n}", "-o", "a.pdf") for n in (3, 30))),
        ]
        for name, tenth, whole in jobs:
            few, many = typical(tenth, whole, rounds=3)
            yield Row(f"A set of {name}: with ten times the bricks / without", many, few, 15)

    def against_manifold(self) -> Iterator[Row]:
        peer: Command = [sys.executable, BENCH / "vault.py"]
        volumes = [float(subprocess.check_output(command)) for command in (peer, self.run("vault", "--quiet"))]
        if not math.isclose(volumes[0], volumes[1], rel_tol=1e-9):
            sys.exit(f"the vaults differ: {volumes}")
        theirs, ours, looped = typical(peer, self.run("vault"), self.run("vault", "-D", "looped=true"), rounds=3)
        yield Row("Vault: manifold3d / psm", theirs, ours, 10, at_least=True)
        yield Row("Vault: manifold3d / psm in a nested loop", theirs, looped, 3, at_least=True)

    def holes(self) -> Iterator[Row]:
        peers = [subprocess.check_output([sys.executable, BENCH / "holes.py"]).split() for _ in range(5)]
        volume = float(subprocess.check_output(self.run("holes", "--quiet")))
        if not math.isclose(volume, float(peers[0][0]), rel_tol=1e-9):
            sys.exit(f"the slabs differ: {volume} and {peers[0][0]!r}")
        theirs = statistics.median(float(seconds) for _, seconds in peers)
        yield Row("200 holes, one by one: psm / manifold3d", typical(self.run("holes"))[0], theirs, 2)

    def loops(self) -> Iterator[Row]:
        small, large = (self.run("holes", f"-Drows={rows}", f"-Dcolumns={columns}") for rows, columns in SLABS)
        few, many = typical(small, large, rounds=3)
        yield Row("Holes, one by one: 2,000 / 200", many, few, 15)
        for name, job, n in LOOPS:
            few, many = typical(*(self.run("loops", f"-Djob={job}", f"-Dn={size}") for size in (n, 10 * n)), rounds=3)
            yield Row(f"{name}: {10 * n:,} / {n:,}", many, few, 15)

    def routes(self) -> Iterator[Row]:
        example = self.built_example("routes")
        for route, job in ROUTES.items():
            without, taken = typical([example, route, "without"], [example, route, "with"], rounds=3)
            yield Row(f"{job}: without the route {route} / with", without, taken, 1.2, at_least=True)

    def against_shapeml(self) -> Iterator[Row]:
        if not self.shapeml:
            return
        jobs = [
            ("1 million bricks", "bricks", "", "", 3, 130),
            ("16 halvings", "halving", "", "", 9, 80),
            ("100,000 bricks as .obj", "bricks", "--parameter n=10 --export-obj", "-D n=10 -o a.obj", 3, 20),
        ]
        for name, workload, their_options, our_options, rounds, goal in jobs:
            peer: Command = [self.shapeml, "--no-gui", *their_options.split(), BENCH / f"{workload}.shp"]
            theirs, ours = typical(peer, self.run(workload, *our_options.split()), rounds=rounds)
            yield Row(f"{name}: ShapeML / psm", theirs, ours, goal, at_least=True)

    def one_site(self) -> Iterator[Row]:
        jobs = [
            ("10 million bricks", self.run("bricks", "-D", "n=1000"), 1.6),
            ("22 random halvings", self.run("random_halving", "-D", "levels=22"), 1.6),
            *((f"The {name}", self.example(name), None) for name in SHOWPIECES),
        ]
        for name, command, goal in jobs:
            one, two = typical(*([*command, "--threads", count] for count in "12"), rounds=9)
            yield Row(f"{name}: one thread / two", one, two, goal, at_least=True)

    def many_sites(self) -> Iterator[Row]:
        alone, shared = (self.run("town", "--site", self.sites, "--threads", count) for count in "12")
        one, two, pair = typical(alone, shared, ["sh", "-c", '"$@" & "$@"; wait', "sh", *alone], rounds=15)
        yield Row("A town: one thread / two", one, two, 1.6, at_least=True)
        yield Row("What two cores can give: two such runs in turn / side by side", 2 * one, pair)

    def city(self) -> Iterator[Row]:
        # A process that is started from a large one begins with its peak, so another makes the file.
        with multiprocessing.Pool(1) as pool:
            city = pool.apply(tiled, (self.sites, Path("city.geojson").absolute()))

        def written(sites: Path, output: Path) -> tuple[float, int]:
            # The seeded outlines name no grid. A file in degrees keeps its own system.
            spent = once([self.psm, "run", self.town, "--site", sites, "--crs", "EPSG:32633", "--quiet", "-o", output])
            remove(output)
            return spent

        for ending in (".json", ".city.jsonl", ".tiles"):
            before = [written(self.sites, Path(f"a{ending}"))[0] for _ in range(3)]
            seconds, peak = written(city, Path(f"a{ending}"))
            after = [written(self.sites, Path(f"a{ending}"))[0] for _ in range(3)]
            yield Row(f"100 towns as {ending} / one", seconds, statistics.median(before + after), 120)
            yield Row("Their peak bytes / a thousand million", peak, 1e9, 1.5)

    def rays(self) -> Iterator[Row]:
        lit, unlit = (self.run("sunlit", "--site", self.sites, f"-Djob={job}") for job in ("sun", "none"))
        once([*lit, "-o", "tiles.csv"])
        once(self.run("sunlit", "--site", self.sites, "-Djob=look", "-o", "masses.obj"))
        peer: Command = [sys.executable, BENCH / "sunlit.py", "masses.obj", "tiles.csv"]
        peers = [subprocess.check_output(peer).split() for _ in range(3)]
        with_sun, without = cpu_seconds(lit, unlit, rounds=7)
        name = f"{int(peers[0][0]) / 1e6:.1f} million rays to the sun, in CPU time: psm / Embree"
        yield Row(name, with_sun - without, statistics.median(float(seconds) for _, seconds in peers), 1)
        one, two = typical([*lit, "--threads", "1"], [*lit, "--threads", "2"])
        yield Row("That run: one thread / two", one, two, 1.5, at_least=True)
        towns = (footprints(Path(f"{count}.geojson"), count) for count in (1000, 10_000))
        few, many = cpu_seconds(*(self.run("sunlit", "--site", town, "-Djob=look") for town in towns))
        yield Row("A scene on each site: 10,000 sites / 1,000", many, few, 15)
        alone, in_fans = typical(*([self.built_example("fans"), way] for way in ("without", "with")), rounds=3)
        yield Row("Sun rays one by one / in fans", alone, in_fans, 1.2, at_least=True)

    def built_example(self, name: str) -> Path:
        subprocess.run(
            ["cargo", "build", "--quiet", "--release", "--workspace", "--example", name], cwd=BENCH, check=True
        )
        return BENCH.parent / "target/release/examples" / name

    def cache(self) -> Iterator[Row]:
        Path("ball.psm").write_text('rules { ball :: I("sphere", {1}) terminal; }')
        subprocess.run([self.psm, "run", "ball.psm", "--quiet", "--segments", "256", "-o", "ball0.obj"], check=True)
        for copy in range(1, 20):
            shutil.copy("ball0.obj", f"ball{copy}.obj")
        sweep: Command = [self.psm, "sweep", shutil.copy(BENCH / "loaded.psm", "."), "--threads", "1"]
        copies, same = typical([*sweep, "-D", "copy=0..19"], [*sweep, "--seeds", "0..19"], rounds=3)
        yield Row("20 runs that load a model: a copy for each / one that is cached", copies, same, 1.2, at_least=True)

    def searches(self) -> Iterator[Row]:
        lines = subprocess.check_output([sys.executable, BENCH / "search.py", self.psm], text=True).splitlines()
        for name, first, second in (line.split("\t") for line in lines):
            yield Row(name, float(first), float(second), 1, at_least=True)

    def python(self) -> Iterator[Row]:
        lines = subprocess.check_output([sys.executable, BENCH / "python.py", self.psm, self.sites], text=True)
        for name, first, second, goal in (line.split("\t") for line in lines.splitlines()):
            yield Row(name, float(first), float(second), float(goal) if goal else None)

    def search_costs(self) -> Iterator[Row]:
        def search(job: str, runs: int) -> Command:
            varied = (f"--vary={name}" for name in ["seed", "rows", "storeys", "depth"])
            aims = ["--max=gfa", "--max=light", "--require=gfa < 30000", f"--runs={runs}"]
            return [self.psm, "optimize", BENCH / "rows.psm", f"-Djob={job}", *varied, *aims, "--table=a.csv"]

        sweep: Command = [self.psm, "sweep", BENCH / "rows.psm", "-Djob=formula", "--seeds=1..2000", "--table=a.csv"]
        searched, swept, whole = cpu_seconds(search("formula", 2000), sweep, search("model", 2000), rounds=3)
        yield Row("A search of 2,000 runs, in CPU time: its own work / all of it", searched - swept, whole, 0.05)
        few, many = cpu_seconds(search("formula", 10_000), search("formula", 100_000), rounds=3)
        yield Row("A search on a formula: 100,000 runs / 10,000", many, few, 15)

    def against_baseline(self) -> Iterator[Row]:
        if not self.baseline:
            return
        jobs = [
            ("10 million bricks", self.run("bricks", "-D", "n=1000")),
            ("22 random halvings", self.run("random_halving", "-D", "levels=22")),
            ("A town", self.run("town", "--site", self.sites)),
            *((f"The {name}", self.example(name)) for name in [*SHOWPIECES, "house"]),
        ]
        for name, command in jobs:
            earlier = [self.baseline, *command[1:]]
            # An example may use what the other build lacks.
            if subprocess.run(earlier, capture_output=True, check=False).returncode == 0:
                theirs, ours = typical(earlier, command, rounds=15)
                yield Row(f"{name}: baseline / psm", theirs, ours)

    def study(self) -> Iterator[Row]:
        for kind in ("slabs", "towers", "perimeter", "terraces"):
            ours, bricks = cpu_seconds([*self.example("study"), f"-Dtype={kind}"], self.run("bricks", "-D", "n=1000"))
            yield Row(f"The study with {kind}, in CPU time / 10 million bricks", ours, bricks, 1)

    def scaling(self) -> Iterator[Row]:
        def job(name: str, size: int, times: int, density: float) -> Command:
            return self.run(
                "scaling", "-q", f"-Djob={name}", f"-Dsize={size}", f"-Dtimes={times}", f"-Ddensity={density}"
            )

        jobs = [
            ("Roof: 1,000 vertices / 100", "roof", "nothing", 1000, 100, 20, 0.0, 150),
            ("modify: 300 × 300 / 100 × 100", "modify", "nothing", 300, 100, 1, 0.0, 15),
            ("Field: 400 × 400 cells / 100 × 100", "field", "nothing", 400, 100, 3, 0.0, 40),
            *(
                (f"Packing at {share}: 5,000 plots / 500", "pack", "nothing", 5000, 500, 1, share, 15)
                for share in (0.35, 0.45, 0.55)
            ),
            ("Streets and parcels: 100 hectares / 10", "streets", "nothing", 100, 10, 1, 0.0, 15),
            ("Streets and parcels: 1,000 hectares / 100", "streets", "nothing", 1000, 100, 1, 0.0, 15),
            ("clashes: 1 million bricks / 100,000", "clashes", "bricks", 1_000_000, 100_000, 1, 0.0, 15),
        ]
        for name, work, setup, large, small, times, density, goal in jobs:
            seconds = typical(
                *(job(kind, size, times, density) for size in (large, small) for kind in (work, setup)), rounds=3
            )
            yield Row(name, (seconds[0] - seconds[1]) / times, (seconds[2] - seconds[3]) / times, goal)

    def in_browser(self, script: str, *words: str | Path) -> bytes:
        command: Command = ["node", BENCH / "../.ci/web" / script, *words]
        return subprocess.check_output(command, env={**os.environ, "PSM": str(self.psm)})

    def viewer(self) -> Iterator[Row]:
        def reload(n: int, rounds: int) -> float:
            return float(self.in_browser("reload.js", shutil.copy(BENCH / "bricks.psm", "."), str(n), str(rounds)))

        written = typical(self.run("bricks", "-D", "n=10", "-o", "a.glb"), rounds=11)[0]
        yield Row("100,000 bricks: from a save to the page / .glb", reload(10, 11), written, 3)
        yield Row("1 million bricks: the same", reload(100, 3), typical(self.run("bricks", "-o", "a.glb"))[0], 3)
        plain, shaded = (
            json.loads(self.in_browser("weigh.js", BENCH / "bricks.psm", way))["secondsToCut"] for way in ["plain", ""]
        )
        yield Row("Moving a section through them: cut faces by script / by shader", plain, shaded, 1.2, at_least=True)

    def viewer_costs(self) -> Iterator[str]:
        yield "\n| Model | Terminals | Draw calls | With a section | Bytes at each save | At the first click |"
        yield "|---|---|---|---|---|---|"
        for name, file in [("The office", "../examples/office.psm"), ("1 million bricks", "bricks.psm")]:
            cost = json.loads(self.in_browser("weigh.js", BENCH / file))
            figures = (f"{cost[key]:,}" for key in ["terminals", "calls", "callsWithSection", "scene", "facts"])
            yield f"| {name} | {' | '.join(figures)} |"


PARTS = {
    "floor": Suite.against_floor,
    "textures": Suite.textures,
    "operations": Suite.operations,
    "arrays": Suite.arrays,
    "masonry": Suite.masonry,
    "drawings": Suite.drawings,
    "manifold": Suite.against_manifold,
    "holes": Suite.holes,
    "shapeml": Suite.against_shapeml,
    "threads": Suite.one_site,
    "town": Suite.many_sites,
    "city": Suite.city,
    "rays": Suite.rays,
    "study": Suite.study,
    "scaling": Suite.scaling,
    "loops": Suite.loops,
    "routes": Suite.routes,
    "cache": Suite.cache,
    "search": Suite.search_costs,
    "pymoo": Suite.searches,
    "python": Suite.python,
    "baseline": Suite.against_baseline,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("psm", type=os.path.abspath, help="a release build")
    parser.add_argument("--shapeml", type=os.path.abspath, help="ShapeML's ShapeMaker binary")
    parser.add_argument("--footprints", type=os.path.abspath, help="a GeoJSON file, in place of seeded outlines")
    parser.add_argument("--town", type=os.path.abspath, default=BENCH / "town.psm", help="the program for the city")
    parser.add_argument("--baseline", type=os.path.abspath, help="another build of psm, to compare on large models")
    parser.add_argument("--viewer", action="store_true", help="also time the live view; run .ci/viewer once first")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="run only these groups of rows")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sites = Path(options.footprints or footprints(Path("town.geojson"))).absolute()
        suite = Suite(options.psm, options.shapeml, sites, options.town, options.baseline)
        print("| First / second | First | Second | Ratio | Goal |\n|---|---|---|---|---|")
        holds = True
        for part in [PARTS[name] for name in options.only] + [Suite.viewer] * options.viewer:
            for row in part(suite):
                print(row, flush=True)
                holds &= row.holds()
        if options.viewer:
            print(*suite.viewer_costs(), sep="\n")
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
