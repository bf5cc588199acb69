"""Reads psm's outputs with ezdxf, shapely, manifold3d and IfcOpenShell. PSM names the binary."""

import json
import os
import subprocess
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import ezdxf
import ifcopenshell
import ifcopenshell.geom
import ifcopenshell.util.element
import ifcopenshell.util.geolocation
import ifcopenshell.util.shape
import ifcopenshell.validate
import manifold3d
import numpy
import pytest
import shapely

PROJECT = Path(__file__).resolve().parents[2]
PLOTS = PROJECT / "tests/files/plots.geojson"


def run(folder, grammar, *arguments):
    """Gives the summary."""
    command = [os.environ["PSM"], "run", PROJECT / grammar, "--quiet", "-o", "a.json", *arguments]
    subprocess.run(command, cwd=folder, check=True)
    return json.loads((folder / "a.json").read_text())


def test_a_plan_has_the_same_valid_plots_in_dxf_geojson_and_svg(tmp_path):
    run(tmp_path, "examples/sites/slabs.psm", "-o", "a.dxf", "-o", "a.geojson", "-o", "a.svg")
    features = json.loads((tmp_path / "a.geojson").read_text())["features"]
    shapes = {"slab": [], "garden": []}
    for feature in features:
        shapes[feature["properties"]["label"]].append(shapely.geometry.shape(feature["geometry"]))
    slabs, site = shapes["slab"], shapely.union_all(shapely.buffer(shapes["slab"] + shapes["garden"], 1e-5))
    assert shapely.is_valid(slabs + shapes["garden"]).all()
    assert len(slabs) == int(0.3 * site.area / 420)
    assert shapely.area(slabs) == pytest.approx(420)
    assert min(site.exterior.distance(slab) for slab in slabs) > 2.999
    assert min(a.distance(b) for at, a in enumerate(slabs) for b in slabs[:at]) > 5.999

    drawing = ezdxf.readfile(tmp_path / "a.dxf")
    audit = drawing.audit()
    assert not audit.errors and not audit.fixes
    drawn = [shapely.Polygon(line.get_points("xy")) for line in drawing.modelspace().query('LWPOLYLINE[layer=="slab"]')]
    assert shapely.union_all(drawn).symmetric_difference(shapely.union_all(slabs)).area < 1e-2
    assert "slab" in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()


def test_a_plan_shows_every_tile_that_lies_on_a_slope(tmp_path):
    (tmp_path / "roof.psm").write_text('import std.Roofs; rules { a :: I("rect", {9, 6}) roofHip(38deg) Roofs(); }')
    run(tmp_path, tmp_path / "roof.psm", "-o", "a.dxf")
    lines = ezdxf.readfile(tmp_path / "a.dxf").modelspace().query('LWPOLYLINE[layer ? "tile|ridgeTile"]')
    assert shapely.union_all([shapely.Polygon(line.get_points("xy")).buffer(0) for line in lines]).area > 0.99 * 9 * 6


@pytest.mark.parametrize(("cut", "across"), [("z=100", "T(X, Y, Z)"), ("x=100", "R(0, 90deg, 0) T(X, Y, Z)")])
def test_an_elevation_shows_what_no_nearer_part_hides(tmp_path, cut, across):
    boxes = numpy.random.default_rng(1).uniform([-3, -3, -3, 1, 1, 1], [3, 3, 3, 4, 4, 4], (12, 6)).round(3)
    parts = [
        across.replace("X, Y, Z", f"{x}, {y}, {z}") + f' I("box", {{{sx}, {sy}, {sz}}}) part{at}.'
        for at, (x, y, z, sx, sy, sz) in enumerate(boxes)
    ]
    (tmp_path / "boxes.psm").write_text("rules { a :: {" + ", ".join(parts) + "}; }")
    run(tmp_path, tmp_path / "boxes.psm", "--cut", cut, "-o", "a.dxf")
    drawing, hidden = ezdxf.readfile(tmp_path / "a.dxf").modelspace(), shapely.Polygon()
    for at in numpy.argsort(-boxes[:, 2] - boxes[:, 5] / 2):
        front = shapely.box(*(boxes[at, :2] - boxes[at, 3:5] / 2), *(boxes[at, :2] + boxes[at, 3:5] / 2))
        difference = front - hidden
        for ring in drawing.query(f'LWPOLYLINE[layer=="part{at}"]'):
            difference ^= shapely.Polygon(ring.get_points("xy"))
        assert difference.area < 1e-6
        hidden |= front


def test_georeferenced_outputs_go_back_to_the_sites_grid(tmp_path):
    (tmp_path / "mass.psm").write_text("rules { lot :: extrude(@height) mass.; }")
    run(tmp_path, tmp_path / "mass.psm", "--site", PLOTS, "-o", "a.dxf", "-o", "a.geojson", "-o", "a.ifc")
    given = shapely.from_geojson(PLOTS.read_text())
    assert shapely.from_geojson((tmp_path / "a.geojson").read_text()).hausdorff_distance(given) < 1e-6
    lines = ezdxf.readfile(tmp_path / "a.dxf").modelspace().query("LWPOLYLINE")
    assert (
        shapely.MultiPolygon([shapely.Polygon(line.get_points("xy")) for line in lines]).hausdorff_distance(given)
        < 1e-6
    )
    model = ifcopenshell.open(tmp_path / "a.ifc")
    centre = model.by_type("IfcElement")[0].ObjectPlacement.RelativePlacement.Location.Coordinates
    assert ifcopenshell.util.geolocation.auto_xyz2enh(model, *centre) == pytest.approx((500015, 5000010, 4.5), abs=1e-6)


@pytest.mark.parametrize("example", ["mug", "vault", "gate", "std/openings", "std/roofs"])
def test_manifold_finds_every_obj_object_closed_with_our_volume(tmp_path, example):
    summary = run(tmp_path, f"examples/{example}.psm", "--segments", "128", "-o", "a.obj")
    points, objects = [], []
    for kind, *words in map(str.split, filter(None, (tmp_path / "a.obj").read_text().splitlines())):
        if kind == "v":
            points.append([float(word) for word in words])
        elif kind == "o":
            objects.append([])
        elif kind == "f":
            corners = [int(word.split("/")[0]) for word in words]
            objects[-1].append([corner - 1 if corner > 0 else len(points) + corner for corner in corners])
    points, volume = numpy.array(points), 0
    for faces in objects:
        used, triangles = numpy.unique(faces, return_inverse=True)
        solid = manifold3d.Manifold(manifold3d.Mesh64(points[used], triangles.reshape(-1, 3).astype(numpy.uint64)))
        assert solid.status() == manifold3d.Error.NoError
        volume += solid.volume()
    assert (len(objects), volume) == (summary["solids"]["count"], pytest.approx(summary["solids"]["volume"], rel=1e-3))


@pytest.mark.parametrize("example", ["mug", "rubble"])
def test_ifc_of_a_model_without_marks_is_valid_and_has_our_volumes(tmp_path, example):
    summary = run(tmp_path, f"examples/{example}.psm", "-o", "a.ifc")
    model, log = ifcopenshell.open(tmp_path / "a.ifc"), ifcopenshell.validate.json_logger()
    ifcopenshell.validate.validate(model, log, express_rules=True)
    assert log.statements == []
    assert len(model.by_type("IfcBuildingStorey")) == 1

    counts, meshed, stated = Counter(), Counter(), Counter()
    settings = ifcopenshell.geom.settings()
    # A cylinder is written as a true circle, which the reader would facet coarsely.
    settings.set("mesher-angular-deflection", 0.1)
    for shape in ifcopenshell.geom.iterate(settings, model):
        element = model.by_id(shape.id)
        kind = "voids" if element.is_a("IfcSpace") else "solids"
        counts[kind] += 1
        meshed[kind] += ifcopenshell.util.shape.get_volume(shape.geometry)
        name = "Qto_SpaceBaseQuantities" if kind == "voids" else "Qto_BuildingElementProxyQuantities"
        stated[kind] += ifcopenshell.util.element.get_pset(element, name, "NetVolume")
    for kind in ("solids", "voids"):
        assert counts[kind] == summary[kind]["count"]
        assert meshed[kind] == pytest.approx(summary[kind]["volume"], rel=0.005)
        assert stated[kind] == pytest.approx(summary[kind]["volume"], rel=1e-6)
