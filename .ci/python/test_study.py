"""Follows the manual's feasibility study, and reads what it hands over with other tools. PSM names the binary."""

import csv
import json
import os
import re
import shlex
import shutil
import subprocess

import ifcopenshell
import openpyxl
import pyproj
import pytest
import shapely
from ifcopenshell.util.element import get_psets
from test_formats import PROJECT


@pytest.fixture
def folder(tmp_path):
    shutil.copy(PROJECT / "examples/study.psm", tmp_path)
    shutil.copytree(PROJECT / "examples/study", tmp_path / "study")
    return tmp_path


def from_the_manual(folder, mark, *more):
    """Runs the command that has this mark in it."""
    page = (PROJECT / "docs/study.md").read_text(encoding="utf-8").replace("\\\n", "")
    (command,) = (line for line in re.findall(r"^psm .*", page, re.MULTILINE) if mark in line)
    words = shlex.split(command.replace("--runs 400", "--runs 24"))[1:]
    subprocess.run([os.environ["PSM"], *words, *more], cwd=folder, check=True, capture_output=True)


def plot_area():
    (feature,) = json.loads((PROJECT / "examples/study/plot.geojson").read_text())["features"]
    return pyproj.Geod(ellps="WGS84").geometry_area_perimeter(shapely.geometry.shape(feature["geometry"]))[0]


def test_the_search_keeps_within_its_limits(folder):
    from_the_manual(folder, "optimize", "--pictures", "1")
    rows = list(csv.DictReader((folder / "runs.csv").open(encoding="utf-8-sig")))
    assert {row["type"] for row in rows} == {"slabs", "towers", "perimeter", "terraces"}
    for row in rows:
        assert row["error"] == ""
        assert float(row["report.gfa"]) <= float(row["far"]) * plot_area() * 1.0001
        assert float(row["report.gfa"]) <= 8.0001 * float(row["report.footprint"])
        assert float(row["report.coverage"]) <= float(row["density"]) + 1e-9
        assert row["feasible"] == str(int(float(row["report.gardens"]) >= 0.7))
    assert any(row["pareto"] == "1" for row in rows)


def test_the_workbook_and_the_ifc_tell_of_one_scheme(folder):
    from_the_manual(folder, "scheme.ifc", "-o", "summary.json")
    reports = {
        name: report["sum"] for name, report in json.loads((folder / "summary.json").read_text())["reports"].items()
    }
    assert 0.95 * 2.6 <= reports["gfa"] / plot_area() <= 2.6

    _, *blocks, total = openpyxl.load_workbook(folder / "scheme.xlsx")["Blocks"].iter_rows(values_only=True)
    assert sum(storeys * footprint for _, storeys, _, footprint, _ in blocks) == pytest.approx(reports["gfa"])
    assert total[-1] == pytest.approx(reports["gfa"])

    model = ifcopenshell.open(folder / "scheme.ifc")
    assert sorted(building.Name for building in model.by_type("IfcBuilding")) == sorted(row[0] for row in blocks)
    assert len(model.by_type("IfcBuildingStorey")) == sum(row[1] for row in blocks)
    hours = [
        next(values["sun"] for values in get_psets(window).values() if "sun" in values)
        for window in model.by_type("IfcWindow")
    ]
    assert sum(sun >= 2 for sun in hours) / len(hours) == pytest.approx(reports["sunlit"])
    assert reports["sunlit"] > 0.9
    assert (folder / "set.pdf").read_bytes().startswith(b"%PDF")
