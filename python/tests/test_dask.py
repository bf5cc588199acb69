"""Sweeps on a cluster of separate processes."""

import contextlib
import csv
import os
from pathlib import Path

import distributed
import geopandas as gpd
import pandas as pd
import pytest
import shapely
from tools import BLOCKS, TOWER, command, refusal, write

import psm

DICE = TOWER + 'report("luck", rand()); if (floors > 38) { rules { a :: I("box", {1, 1, 1}) mast.; } }'


def assert_is_the_commands(table, *words):
    command("sweep", *words, "--table", "runs.csv")
    with open("runs.csv", encoding="utf-8", newline="") as file:
        heads, *rows = csv.reader(file)
    assert list(table.columns) == heads and len(table) == len(rows)
    for ours, cells in zip(table.itertuples(index=False), rows):
        for value, cell in zip(ours, cells):
            assert pd.isna(value) if cell == "" else value == type(value)(cell)


def test_the_table_is_that_of_the_command(client):
    path = write("tower.psm", DICE)
    params = {"floors": range(37, 42), "use": ["flats", "offices"], "width": 12.5}
    table = psm.dask.sweep(path, params=params, seeds=range(3), segments=8, client=client)
    flags = "-D floors=37..41 -D use=flats,offices -D width=12.5 --seeds 0..2 --segments 8"
    assert_is_the_commands(table, path, *flags.split())
    good = table[table["error"].isna()]
    assert set(table["floors"]) - set(good["floors"]) == {41}
    assert list(good["report.gfa"]) == list(good["floors"] * 100)
    assert list(good["solid.mast"].notna()) == list(good["floors"] > 38)


@pytest.mark.parametrize("after, rows", [("", 4), ('after { report("all", solids().length); }', 2)])
def test_each_site_has_its_rows_unless_they_belong_together(client, after, rows):
    outlines = [shapely.box(5e5, 5e6, 5e5 + 4, 5e6 + 5), shapely.box(5e5 + 9, 5e6, 5e5 + 10, 5e6 + 5)]
    plots = gpd.GeoDataFrame({"id": ["007", "b"]}, geometry=outlines, crs=25832)
    plots.to_file("plots.gpkg")
    path = write("blocks.psm", BLOCKS + after)
    table = psm.dask.sweep(path, site="plots.gpkg", seeds=[1, 2], client=client)
    assert_is_the_commands(table, path, "--site", "plots.gpkg", "--seeds", "1,2")
    assert (len(table), table["solids.volume"].sum()) == (rows, 500)
    from_frame = psm.dask.sweep(psm.compile(path), site=plots, seeds=[1, 2], client=client)
    pd.testing.assert_frame_equal(from_frame.drop(columns="run.inputs"), table.drop(columns="run.inputs"))


def test_without_a_cluster_it_uses_threads_and_warns_once():
    program = psm.compile(source=TOWER)
    with pytest.warns(psm.Warning, match="slap") as caught:
        table = psm.dask.sweep(program, params={"floors": [1, 2]}, seeds=range(501), select="slap")
    assert len(caught) == 1
    assert list(table["run"]) == list(range(1002)) and list(table["floors"]) == [1] * 501 + [2] * 501


def test_a_worker_that_dies_midway_loses_nothing(client):
    class DieOnce(distributed.WorkerPlugin):
        def __init__(self, grave):
            self.grave, self.done = grave, 0

        def transition(self, key, start, finish, **_):
            self.done += finish == "memory"
            if self.done == 10:
                with contextlib.suppress(FileExistsError):
                    self.grave.touch(exist_ok=False)
                    os._exit(1)

    grave, path = Path("grave").absolute(), write("tower.psm", DICE)
    client.register_plugin(DieOnce(grave))
    table = psm.dask.sweep(path, params={"floors": range(1, 21)}, seeds=range(5), client=client)
    assert grave.exists()
    assert_is_the_commands(table, path, "-D", "floors=1..20", "--seeds", "0..4")


@pytest.mark.parametrize(
    "arguments, advice",
    [
        ({"params": {"flors": [1]}}, "did you mean `floors`?"),
        ({"params": {"floors": []}}, "the param `floors` must have from 1 to 10000000 values"),
        ({"params": {"floors": range(4000), "width": range(4000)}}, "a sweep has at most 10000000 runs"),
        ({"seeds": [0.5]}, "a seed must be a whole number"),
        ({"seed": 1}, "there is no option 'seed'"),
        ({"site": "missing.gpkg"}, "cannot find the file"),
        ({"client": "a cluster"}, "`client` must be a distributed.Client"),
    ],
)
def test_a_wrong_sweep_is_refused_before_it_starts(arguments, advice):
    assert advice in refusal(psm.dask.sweep, psm.compile(source=TOWER), **arguments)
