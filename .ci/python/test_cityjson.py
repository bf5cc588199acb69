"""Reads psm's CityJSON with cjio, and judges it by the official schemas, formulas and pyproj."""

import json
import math
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import ezdxf
import jsonschema
import numpy as np
import pyproj
import pytest
import shapely
from maps import BLOCK, EAST, GRID, NORTH, OUTLINE, box, outline_at, run, save_sites

EXAMPLES = Path(__file__).parents[2] / "examples"
# The validator by the makers of CityJSON. Only its copy of the schemas is used.
CJVAL = "0.10.0"
PLOT = box(0, 0, 20, 10)


@pytest.fixture(scope="module")
def schemas(tmp_path_factory):
    subprocess.run(["cargo", "info", "--quiet", f"cjval@{CJVAL}"], cwd=tmp_path_factory.mktemp("cargo"), check=True)
    home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
    folder = next(home.glob(f"registry/src/*/cjval-{CJVAL}/schemas/20"))
    return {
        kind: jsonschema.Draft7Validator(json.loads((folder / f"{kind.lower()}.min.schema.json").read_text()))
        for kind in ["CityJSON", "CityJSONFeature"]
    }


class City:
    def __init__(self, path):
        model = json.loads(path.read_text(encoding="utf-8"))
        self.objects, transform = model["CityObjects"], model["transform"]
        system = model.get("metadata", {}).get("referenceSystem")
        self.code = system and pyproj.CRS(system).to_epsg()
        self.near = np.array(model["vertices"]).reshape(-1, 3) * transform["scale"]
        self.points = self.near + transform["translate"]

    def solids(self, name):
        found = [one for one in self.objects[name]["geometry"] if one["type"] != "MultiSurface"]
        return [solid for one in found for solid in as_list(one, one["boundaries"])]

    def area_vector(self, face):
        rings = [self.near[ring] - self.near[face[0][0]] for ring in face]
        return sum(np.cross(ring, np.roll(ring, -1, 0)).sum(0) for ring in rings) / 2

    def shell_volume(self, shell):
        """Negative if it faces inwards. It must be closed."""
        edges = Counter(edge for face in shell for ring in face for edge in zip(ring, ring[1:] + ring[:1], strict=True))
        assert edges == Counter({(end, start): count for (start, end), count in edges.items()})
        corner = self.near[shell[0][0][0]]
        return sum(self.area_vector(face) @ (self.near[face[0][0]] - corner) for face in shell) / 3

    def volume(self, name):
        volumes = [[self.shell_volume(shell) for shell in solid] for solid in self.solids(name)]
        assert all(outer > 0 and all(cavity < 0 for cavity in cavities) for outer, *cavities in volumes)
        return sum(map(sum, volumes))

    def faces(self, name):
        """Each with its semantic type, or None."""
        for geometry in self.objects[name]["geometry"]:
            faces, semantics = geometry["boundaries"], geometry.get("semantics")
            values = semantics and semantics["values"]
            for _ in range(["MultiSurface", "Solid", "CompositeSolid"].index(geometry["type"])):
                faces, values = ([one for part in parts or [] for one in part] for parts in [faces, values])
            for face, value in zip(faces, values or [None] * len(faces), strict=True):
                yield face, None if value is None else semantics["surfaces"][value]["type"].removesuffix("Surface")

    def areas(self, name):
        areas = Counter()
        for face, kind in self.faces(name):
            areas[kind] += np.linalg.norm(self.area_vector(face))
        return {kind: area for kind, area in areas.items() if kind}

    def rings(self, name):
        return [([self.points[ring].round(4).tolist() for ring in face], kind) for face, kind in self.faces(name)]


def as_list(geometry, members):
    return [members] if geometry["type"] == "Solid" else members


def written(folder, program, *arguments, **site):
    run(folder, program, "-o", "a.cityjson", *arguments, **site)
    return City(folder / "a.cityjson")


def assert_valid(schemas, path):
    text = path.read_text(encoding="utf-8")
    for one in map(json.loads, text.split("\n")[:-1] if path.suffix == ".jsonl" else [text]):
        schemas[one["type"]].validate(one)


ROOMS = """rules {
    lot    :: extrude(6) repeat("y", {3}) split("y", {0.25, ~1, 0.25}) { slab., plan, slab. };
    plan   :: inset(0.3) { border: facade, inside: split("x", {~1, 0.2, ~1}) { room, partition., room } };
    room   :: void() terminal;
    facade :: split("x", {~1, 2, ~1}) { wall., split("y", {0.5, 1.5, ~1}) { wall., window, wall. }, wall. };
    window :: split("z", {~1, 0.1, ~1}) { void() reveal., glass., void() reveal. };
}"""
BUILDINGS = {
    "box": (PLOT, BLOCK, 1800, {"Roof": 200, "Wall": 60 * 9, "Ground": 200}),
    "courtyard": (
        box(0, 0, 30, 20) - box(10, 8, 16, 12),
        BLOCK,
        576 * 9,
        {"Roof": 576, "Wall": 120 * 9, "Ground": 576},
    ),
    "gabled": (
        PLOT,
        'rules { lot :: extrude(6) { walls., face("top") roofGable(45deg) roof. }; }',
        1200 + 25 * 20,
        {"Roof": 200 * math.sqrt(2), "Wall": 60 * 6 + 2 * 25, "Ground": 200},
    ),
    # A face is not divided, so the podium's roof counts whole.
    "podium": (
        PLOT,
        'rules { lot :: extrude(4) { podium., face("top") offset(-2) extrude(20) tower. }; }',
        800 + 96 * 20,
        {"Roof": 200 + 96, "Wall": 60 * 4 + 44 * 20, "Ground": 200},
    ),
    "storeys": (
        shapely.Polygon([(EAST + x, NORTH + y) for x, y in [(0, 0), (30, 0), (0, 40)]]),
        'rules { lot :: extrude(9) repeat("y", {3}) storey.; }',
        600 * 9,
        {"Roof": 600, "Wall": 120 * 9, "Ground": 600},
    ),
    "passage": (
        PLOT,
        """rules { lot :: extrude(9) split("x", {8, 4, 8}) { wing., split("y", {3, 6}) { nil, bridge. }, wing. }; }""",
        1800 - 120,
        {"Roof": 200, "Wall": 60 * 9 - 2 * 12 + 2 * 90, "Ground": 160, "OuterCeiling": 40},
    ),
    "hollow": (
        PLOT,
        'rules { lot :: extrude(9) subtract(shape { I("box", {2, 3, 4}) }) block.; }',
        1800 - 24,
        {"Roof": 200, "Wall": 60 * 9, "Ground": 200},
    ),
    "mirrored": (
        PLOT,
        "rules { lot :: extrude(9) S(-1, 1, 1) block.; }",
        1800,
        {"Roof": 200, "Wall": 540, "Ground": 200},
    ),
}


@pytest.mark.parametrize("name", BUILDINGS)
def test_volume_and_surfaces_are_those_of_the_formula(tmp_path, schemas, name):
    plot, program, volume, areas = BUILDINGS[name]
    save_sites(tmp_path, (plot, {"id": "a"}))
    city = written(tmp_path, program)
    assert_valid(schemas, tmp_path / "a.cityjson")
    assert city.volume("a") == pytest.approx(volume, 1e-5)
    assert city.areas("a") == pytest.approx(areas, 1e-5)


def test_rooms_are_empty_and_their_walls_are_no_facade(tmp_path):
    save_sites(tmp_path, (PLOT, {"id": "a"}))
    city = written(tmp_path, ROOMS)
    storey = 200 * 0.5 + (200 - 19.4 * 9.4 + 0.2 * 9.4) * 2.5 - 4 * 2 * 1.5 * 0.2
    assert city.volume("a") == pytest.approx(2 * storey, 1e-4)
    upright = [face for face, kind in city.faces("a") if kind == "Wall"]
    plan = [shapely.MultiPoint(city.points[face[0], :2]) for face in upright]
    # Only jambs reach deeper than the glass.
    assert all(PLOT.exterior.distance(one) < 0.1001 for one in plan)
    facing_out = [face for face, one in zip(upright, plan, strict=True) if one.envelope.length > 1]
    assert sum(np.linalg.norm(city.area_vector(face)) for face in facing_out) == pytest.approx(60 * 6, 1e-4)
    areas = city.areas("a")
    assert [areas["Roof"], areas["Ground"]] == pytest.approx([200, 200], 1e-4)


def test_a_cavity_is_an_inner_shell(tmp_path):
    save_sites(tmp_path, (PLOT, {"id": "a"}))
    city = written(tmp_path, BUILDINGS["hollow"][1])
    assert [city.shell_volume(shell) for shell in city.solids("a")[0]] == pytest.approx([1800, -24])


def test_sheets_are_a_multisurface_and_voids_and_context_are_left_out(tmp_path, schemas):
    save_sites(tmp_path, (PLOT, {"id": "a"}))
    program = """rules { lot :: { extrude(9) comp("f") { all: skin. }, extrude(20) void() air.,
                                  T(40, 0, 0) context() extrude(5) old. }; }"""
    city = written(tmp_path, program)
    assert_valid(schemas, tmp_path / "a.cityjson")
    assert [one["type"] for one in city.objects["a"]["geometry"]] == ["MultiSurface"]
    assert city.areas("a") == pytest.approx({"Roof": 200, "Wall": 540, "Ground": 200})
    assert np.ptp(city.points, axis=0) == pytest.approx([20, 10, 9])


MARKED = """rules {
    lot   :: split("x", {~1, 2}) { row, lawn. };
    row   :: repeat("x", {scope.sx / @count}) house;
    house :: element("building") set("use", "home") extrude(6) repeat("y", {3}) set("level", piece.index) floor.;
}"""


def save_three(folder):
    own = [{"id": "one", "count": 1, "street": 'Töölö "A"\n'}, {"id": "two", "count": 2}, {"id": "one", "count": 1}]
    save_sites(folder, *((box(30 * at, 0, 30 * at + 22, 10), one) for at, one in enumerate(own)))


def test_ids_and_attributes(tmp_path):
    save_three(tmp_path)
    city = written(tmp_path, MARKED)
    buildings = {name: city.volume(name) for name, one in city.objects.items() if one["type"] == "Building"}
    assert buildings == pytest.approx({"one": 1200, "two-1": 600, "two-2": 600, "one.2": 1200})
    others = {name: one["type"] for name, one in city.objects.items() if name not in buildings}
    assert others == dict.fromkeys(["one-grounds", "two-grounds", "one-grounds.2"], "GenericCityObject")
    assert city.objects["one"]["attributes"] == {"id": "one", "count": 1, "street": 'Töölö "A"\n', "use": "home"}


def cjio(folder, *words, lines=None):
    """As a command, since importing cjio changes how `json` writes numbers."""
    command = [Path(sys.executable).with_name("cjio"), *words]
    subprocess.run(command, input=lines, cwd=folder, check=True)


@pytest.mark.parametrize("name", ["a.cityjson", "a.city.jsonl"])
def test_cjio_finds_the_same_city_in_both_forms(tmp_path, schemas, name):
    save_three(tmp_path)
    whole = written(tmp_path, MARKED, "-o", "a.city.jsonl")
    assert_valid(schemas, tmp_path / name)
    # cjio goes by the ending of a name.
    source = "stdin" if name.endswith(".jsonl") else shutil.copy(tmp_path / name, tmp_path / "a.city.json")
    cjio(tmp_path, source, "vertices_clean", "save", "b.json", lines=(tmp_path / name).read_bytes())
    joined = City(tmp_path / "b.json")
    assert (joined.code, list(joined.objects)) == (GRID, list(whole.objects))
    for key, one in whole.objects.items():
        assert (joined.objects[key]["attributes"], joined.rings(key)) == (one["attributes"], whole.rings(key))


# The system of the file, a place in it, and the system of the output.
SYSTEMS = {
    "degrees": (4326, 13.4, 52.5, 32633),
    "degrees in the south": (4326, 151.2, -33.9, 32756),
    "degrees on an old datum": (4277, -1.5, 53.8, 32630),
    "metres": (27700, -1.5, 53.8, 27700),
    "northing first": (3879, 24.9, 60.2, 3879),
    "feet": (2263, -74.0, 40.7, 2263),
    "mirrored": (5513, 14.4, 50.1, 32633),
    "west and south": (2053, 28.0, -26.2, 32735),
    "Web Mercator": (3857, 13.4, 52.5, 32633),
}


def assert_stands_on(city, name, plot, code, tolerance):
    assert city.code == code
    for level in [0, 9 / pyproj.CRS(code).axis_info[0].unit_conversion_factor]:
        corners = city.points[np.isclose(city.points[:, 2], level, atol=1e-3), :2]
        assert shapely.MultiPoint(corners).hausdorff_distance(shapely.MultiPoint(plot.exterior.coords)) < tolerance
    assert city.volume(name) == pytest.approx(plot.area * level, 1e-4)


@pytest.mark.parametrize("name", SYSTEMS)
def test_a_building_stands_where_pyproj_says(tmp_path, name):
    code, longitude, latitude, output = SYSTEMS[name]
    plot = outline_at(longitude, latitude, code)
    save_sites(tmp_path, (plot, {"id": "a"}), code=code)
    moved = shapely.Polygon(pyproj.Transformer.from_crs(code, output, always_xy=True).itransform(plot.exterior.coords))
    # Old datums have several shifts, each good to a metre or so.
    assert_stands_on(written(tmp_path, BLOCK), "a", moved, output, {4277: 0.01, 5513: 0.1}.get(code, 1e-3))


def test_a_mirrored_grid_is_kept_for_sites_in_two_zones_and_solids_still_look_outward(tmp_path):
    plots = [outline_at(longitude, 49.5, 5513) for longitude in (14.4, 18.5)]
    save_sites(tmp_path, *zip(plots, [{"id": "a"}, {"id": "b"}], strict=True), code=5513)
    city = written(tmp_path, BLOCK)
    assert city.code == 5513
    assert [city.volume(name) for name in "ab"] == pytest.approx([9 * plot.area for plot in plots], 1e-4)


def test_the_top_of_the_walls_is_no_roof_where_a_side_is_nearly_straight(tmp_path):
    plot = shapely.Polygon(np.add([(0, 0), (4, -0.004), (8, 0), (8.003, 3), (8, 6), (4, 6.005), (0, 6)], [EAST, NORTH]))
    save_sites(tmp_path, (plot, {"id": "a"}))
    program = 'rules { lot :: extrude(9) { walls., face("top") roofHip(25deg) roof. }; }'
    assert written(tmp_path, program).areas("a")["Roof"] == pytest.approx(plot.area / np.cos(np.radians(25)), 1e-3)


def test_each_building_keeps_the_id_of_its_site(tmp_path):
    parts = shapely.MultiPolygon([PLOT, box(30, 0, 50, 10)])
    save_sites(tmp_path, (parts, {"id": "a", "site": "North"}))
    attributes = {key: one["attributes"] for key, one in written(tmp_path, BLOCK).objects.items()}
    assert attributes == {f"a (part {part} of 2)": {"site": "a", "site.2": "North"} for part in (1, 2)}


def test_a_drawing_in_millimetres_comes_out_in_the_metres_of_its_grid(tmp_path):
    plot, drawing = shapely.Polygon(np.add(OUTLINE, [EAST, NORTH])), ezdxf.new(units=4)
    line = drawing.modelspace().add_lwpolyline(np.multiply(plot.exterior.coords[:-1], 1000), close=True)
    drawing.saveas(tmp_path / "a.dxf")
    city = written(tmp_path, BLOCK, "--crs", f"EPSG:{GRID}", site="a.dxf")
    assert_stands_on(city, line.dxf.handle, plot, GRID, 1e-3)


@pytest.mark.parametrize(("chain", "volumes"), [('I("box", {4, 5, 9})', [180]), ("void()", [])])
def test_a_model_on_no_map_is_valid(tmp_path, schemas, chain, volumes):
    city = written(tmp_path, f"rules {{ all :: {chain} block.; }}", "-o", "a.city.jsonl", site=None)
    for name in ["a.cityjson", "a.city.jsonl"]:
        assert_valid(schemas, tmp_path / name)
    assert city.code is None
    assert [city.volume(name) for name in city.objects] == pytest.approx(volumes)


@pytest.mark.parametrize("name", ["mug", "twisted", "spiral", "bridge"])
def test_the_shells_of_an_example_are_closed_and_hold_its_volume(tmp_path, name):
    command = [os.environ["PSM"], "run", EXAMPLES / f"{name}.psm", "-q", "-o", "a.cityjson", "-o", "a.geojson"]
    subprocess.run(command, cwd=tmp_path, check=True)
    rows = [one["properties"] for one in json.loads((tmp_path / "a.geojson").read_text())["features"]]
    city, volume = City(tmp_path / "a.cityjson"), sum(row["volume"] for row in rows if row["kind"] == "solid")
    # Round shapes lose a little to their facets.
    assert sum(map(city.volume, city.objects)) == pytest.approx(volume, 5e-3)
