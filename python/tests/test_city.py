"""Cities on a cluster of separate processes."""

import json
import os
import signal
import threading
import time
from pathlib import Path

import geopandas as gpd
import pytest
import shapely
from tools import BLOCKS, command, refusal, write

import psm

SIDE = 8
SUNLIT = """
param double extra = 9;
rules { lot :: extrude(@height + rand(0, extra)) mass.; }
stage sun {
    Scene town = scene("mass");
    Sun day = sunPath("03-21");
    rules (solids("mass")) {
        body :: { core., comp("f") { side: repeat("y", {~3}) repeat("x", {~3}) tile } };
        tile :: set("sun", town.sunHours(scope, day)) report("sun", @sun) panel.;
    }
}
"""
NAMES = ["a.tiles", "a.city.jsonl", "a.gpkg", "a.csv", "a.json"]


def plots():
    """Squares of 10 m, 14 m apart, which are listed in no order of place."""
    places = [divmod(number * 11 % SIDE**2, SIDE) for number in range(SIDE**2)]
    corners = [(5e5 + 14 * column, 58e5 + 14 * row) for row, column in places]
    outlines = [shapely.box(east, north, east + 10, north + 10) for east, north in corners]
    heights = [6 + number % 7 * 3 for number in range(SIDE**2)]
    return gpd.GeoDataFrame({"height": heights}, geometry=outlines, crs=25832)


@pytest.fixture
def town():
    plots().to_file("plots.gpkg")
    return write("town.psm", SUNLIT)


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def assert_is_one_processes(folder, *flags):
    done = command("run", "town.psm", "--site=plots.gpkg", *flags, *(f"-oalone/{name}" for name in NAMES))
    assert done.returncode == 0, done.stderr
    ours, theirs = files(folder), files("alone")
    assert sorted(ours) == sorted(theirs) and len(ours) > len(NAMES)
    assert [name for name in ours if ours[name] != theirs[name]] == []


def shared(town, client, **options):
    options = {"out": [f"out/{name}" for name in NAMES], "folder": "shares", "sites_per_share": 5, **options}
    return psm.dask.city(town, site="plots.gpkg", client=client, **options)


def test_the_files_are_those_of_one_process_if_the_margin_is_wide_enough(town, client):
    city = shared(town, client, margin=200, seed=3, params={"extra": 12})
    assert (city.shares, city.derived) == (13, 13)
    assert_is_one_processes("out", "--seed=3", "-Dextra=12")
    assert city.quantities == json.loads(Path("alone/a.json").read_text())
    blind = shared(town, client, margin=0, seed=3, params={"extra": 12})
    assert blind.derived == 13 and blind.reports["sun"].count == city.reports["sun"].count
    assert blind.reports["sun"].sum > 1.05 * city.reports["sun"].sum


def test_a_second_call_skips_what_is_done(town, client):
    shared(town, client)
    stamps = {path: path.stat().st_mtime_ns for path in Path("shares").iterdir()}
    assert len(stamps) == 13
    for lost in sorted(stamps)[:2]:
        lost.unlink()
        del stamps[lost]
    assert [shared(town, client).derived for _ in range(2)] == [2, 0]
    assert {path: path.stat().st_mtime_ns for path in stamps} == stamps
    assert_is_one_processes("out")
    write("town.psm", SUNLIT.replace("03-21", "06-21"))
    assert shared(town, client).derived == 13


def test_a_worker_that_is_killed_midway_costs_only_its_share(town, client):
    # Each site takes a while, so that the workers are found at work.
    write("town.psm", "int spent = 0; while (spent < 3000000) spent++;" + SUNLIT)
    workers, folder, done_before = client.run(os.getpid), Path("shares").absolute(), {}

    def kill_one():
        while len(list(folder.glob("*.share"))) < 3 or len(list(folder.glob(".psm-*.part"))) < 2:
            time.sleep(0.005)
        done_before.update({path: path.stat().st_mtime_ns for path in folder.glob("*.share")})
        os.kill(next(iter(workers.values())), getattr(signal, "SIGKILL", signal.SIGTERM))

    killer = threading.Thread(target=kill_one, daemon=True)
    killer.start()
    city = shared(town, client, margin=200, sites_per_share=6)
    assert 3 <= len(done_before) < city.shares and not killer.is_alive()
    assert {path: path.stat().st_mtime_ns for path in done_before} == done_before
    assert len(list(folder.iterdir())) == city.shares
    assert_is_one_processes("out")
    client.wait_for_workers(2)
    assert set(client.run(os.getpid).values()) != set(workers.values())


def test_a_frame_travels_with_the_work_and_threads_stand_in_for_a_cluster(client):
    for number, scheduler in enumerate([client, None]):
        city = psm.dask.city(psm.compile(source=BLOCKS), site=plots(), out=f"{number}.gpkg", client=scheduler)
        assert city.folder == Path(f"{number}.gpkg.shares").absolute() and city.derived == 32
        assert list(gpd.read_file(f"{number}.gpkg")["volume"].round(6)) == list(100 * plots()["height"])


def test_a_site_that_fails_stops_the_outputs_unless_it_may_be_skipped(client):
    path = write("town.psm", BLOCKS + '\nassert(@id != 9, "too wet");')
    with pytest.raises(psm.Error, match="feature 9: .*too wet") as caught:
        psm.dask.city(path, site=plots(), out="a.json", client=client)
    assert (caught.value.file, caught.value.line) == (str(path), 2) and not Path("a.json").exists()
    with pytest.warns(psm.Warning, match="too wet"):
        city = psm.dask.city(path, site=plots(), out="a.json", client=client, skip_failed_sites=True)
    assert (city.derived, city.quantities["solids"]["count"]) == (0, SIDE**2 - 1)


def test_the_error_of_a_worker_reaches_the_caller(town, client):
    assert "limit of 20 shapes" in refusal(shared, town, client, max_shapes=20)


@pytest.mark.parametrize(
    "arguments, advice",
    [
        ({"params": {"extr": 1}}, "did you mean `extra`?"),
        ({"out": "a.ifc"}, "a.ifc needs the whole model at once"),
        ({"out": "a.gpgk"}, "its name must end in one of"),
        ({"out": []}, "`out` is empty"),
        ({"out": 3}, "an output must be"),
        ({"margin": -1}, "`margin` must be 0 or more"),
        ({"margin": float("nan")}, "`margin` must be 0 or more"),
        ({"margin": "wide"}, "`margin` must be a number of metres"),
        ({"sites_per_share": 0}, "`sites_per_share` must be 1 or more"),
        ({"site": None}, "there is no site file"),
        ({"site": shapely.box(0, 0, 9, 9)}, "name one with --crs"),
        ({"client": "a cluster"}, "`client` must be a distributed.Client"),
    ],
)
def test_a_wrong_city_is_refused_before_it_starts(town, arguments, advice):
    assert advice in refusal(psm.dask.city, town, **{"site": "plots.gpkg", "out": "a.tiles", **arguments})
    assert sorted(os.listdir()) == ["plots.gpkg", "town.psm"]
