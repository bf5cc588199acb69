"""Judges the places, regions and tree of psm's 3D Tiles by pyproj, and reads the attributes in its glTF."""

import json
import math
import struct
from functools import cache

import numpy as np
import pyproj
import pytest
import shapely
from maps import BLOCK, attempt, box, outline_at, run, save_sites
from trimesh.transformations import quaternion_matrix

TO_DEGREES = pyproj.Transformer.from_crs(4978, 4979, always_xy=True)
TO_CENTRE = pyproj.Transformer.from_crs(4979, 4978, always_xy=True)
Y_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
BAYS = 'rules { lot :: extrude(9) mass; mass :: repeat("y", {3}) repeat("x", {~1}) bay.; }'
RADIUS = 6_378_137


def matrix(translation=(0, 0, 0), rotation=(0, 0, 0, 1), scale=(1, 1, 1)):
    whole = quaternion_matrix(np.roll(rotation, 1)) @ np.diag([*scale, 1])
    whole[:3, 3] = translation
    return whole


class Glb:
    def __init__(self, path):
        whole = path.read_bytes()
        (length,) = struct.unpack_from("<I", whole, 12)
        self.json, self.buffer = json.loads(whole[20 : 20 + length]), whole[28 + length :]

    def view(self, number):
        view = self.json["bufferViews"][number]
        return self.buffer[view.get("byteOffset", 0) :][: view["byteLength"]]

    def floats(self, number):
        accessor = self.json["accessors"][number]
        width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        values = self.view(accessor["bufferView"])[accessor.get("byteOffset", 0) :]
        return np.frombuffer(values, "<f4", accessor["count"] * width).reshape(-1, width).astype(float)

    def ids(self):
        table = self.json["extensions"]["EXT_structural_metadata"]["propertyTables"][0]["properties"]["id"]
        text, ends = self.view(table["values"]), np.frombuffer(self.view(table["stringOffsets"]), "<u4")
        return [text[start:end].decode() for start, end in zip(ends, ends[1:], strict=False)]

    def vertices(self, numbers, outer):
        """Rows of x, y, z and the number of the building."""
        for node in (self.json["nodes"][number] for number in numbers):
            frame = outer @ matrix(**{key: node[key] for key in ["translation", "rotation", "scale"] if key in node})
            yield from self.vertices(node.get("children", []), frame)
            for primitive in self.json["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []:
                points = np.insert(self.floats(primitive["attributes"]["POSITION"]), 3, 1, axis=1)
                for own, building in self.copies(node, primitive):
                    yield np.hstack([(points @ (frame @ own).T)[:, :3], np.broadcast_to(building, (len(points), 1))])

    def copies(self, node, primitive):
        if "extensions" not in node:
            return [(matrix(), self.floats(primitive["attributes"]["_FEATURE_ID_0"]))]
        columns = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]
        rows = (self.floats(columns[name]) for name in ["TRANSLATION", "ROTATION", "SCALE", "_FEATURE_ID_0"])
        return [(matrix(*placement), building) for *placement, building in zip(*rows, strict=True)]


class Tile:
    """The tiles of an external tileset count as the children of the one that links it."""

    def __init__(self, folder, own=None, outer=None):
        own = own or json.loads((folder / "tileset.json").read_text())["root"]
        self.frame = np.reshape(own["transform"], (4, 4)).T if outer is None else outer
        self.path, self.region = folder / own["content"]["uri"], own["boundingVolume"]["region"]
        self.error, self.is_link = own["geometricError"], self.path.suffix == ".json"
        below = [json.loads(self.path.read_text())["root"]] if self.is_link else own.get("children", [])
        self.children = [Tile(folder, child, self.frame) for child in below]
        self.buildings = cache(self.read)

    def all(self):
        return [self, *(tile for child in self.children for tile in child.all())]

    def read(self):
        """The vertices of each, about the Earth's centre."""
        if self.is_link:
            return {}
        glb = Glb(self.path)
        rows = np.vstack(list(glb.vertices(glb.json["scenes"][0]["nodes"], self.frame @ Y_UP)))
        return {name: rows[rows[:, 3] == at, :3] for at, name in enumerate(glb.ids())}

    def assert_holds_all_below(self):
        points = np.vstack([points for tile in self.all() for points in tile.buildings().values()])
        longitude, latitude, height = TO_DEGREES.transform(*points.T, radians=True)
        west, south, east, north, low, high = self.region
        assert -math.pi <= west <= math.pi and -math.pi <= east <= math.pi
        metres = coarseness(points)
        width, slack = east - west + (0 if west < east else math.tau), metres / RADIUS
        assert ((longitude - west + slack) % math.tau).max() <= width + 2 * slack
        assert south - slack <= latitude.min() and latitude.max() <= north + slack
        assert low - metres <= height.min() and height.max() <= high + metres


def coarseness(points):
    """Of single precision, in metres. It counts in a tile as wide as a continent, which is seen only from afar."""
    return 2e-7 * np.linalg.norm(np.ptp(points, axis=0))


def written(folder, program, *arguments):
    run(folder, program, "-o", "a.tiles", *arguments)
    root = Tile(folder / "a.tiles")
    for tile in root.all():
        tile.assert_holds_all_below()
        assert all(child.error <= tile.error for child in tile.children)
    return root


def assert_stands_on(points, plot, code, tolerance):
    degrees = list(pyproj.Transformer.from_crs(code, 4326, always_xy=True).itransform(plot.exterior.coords))
    corners = np.array([TO_CENTRE.transform(*corner, height) for corner in degrees for height in [0, 9]])
    assert np.linalg.norm(corners[:, None] - points, axis=2).min(axis=1).max() < tolerance
    assert np.ptp(points, axis=0) == pytest.approx(np.ptp(corners, axis=0), abs=2 * tolerance)


# A building keeps its true size, so the scale of a grid moves its corners by some centimetres.
PLACES = {
    "degrees": (4326, 13.4, 52.5, 0.002),
    "south and west": (4326, -70.6, -33.4, 0.002),
    "shifted datum": (27700, -1.5, 53.8, 0.02),
    "turned grid": (27700, -7.0, 57.8, 0.03),
    "southern grid": (7856, 151.2, -33.9, 0.02),
    "feet": (2263, -74.0, 40.7, 0.02),
    "mirrored, with several shifts that nearly agree": (5513, 14.4, 50.1, 0.1),
    "Web Mercator": (3857, 13.4, 52.5, 0.002),
    "across the antimeridian": (3832, 179.9998, -16.8, 0.002),
    "polar": (3031, 166.7, -77.8, 0.002),
    # A few metres from a pole, the bearing is off by under a degree.
    "on the pole": (3031, 0, -90, 0.3),
}


@pytest.mark.parametrize("name", PLACES)
def test_mass_and_detail_stand_where_pyproj_says(tmp_path, name):
    code, longitude, latitude, tolerance = PLACES[name]
    plot = outline_at(longitude, latitude, code)
    if latitude == -90:
        plot = shapely.affinity.translate(plot, -20, -10)
    save_sites(tmp_path, (plot, {"id": "a"}), code=code)
    mass, detail = written(tmp_path, BLOCK).all()
    for tile in [mass, detail]:
        assert_stands_on(tile.buildings()["a"], plot, code, tolerance)


SCATTERED = {
    "continents": (4326, [(13.4, 52.5), (-74, 40.7), (151.2, -33.9), (-70.6, -33.4), (139.7, 35.7), (-157.8, 21.3)]),
    "both sides of the antimeridian": (4326, [(179.99, -16.8), (-179.99, -16.8), (179.98, -16.81)]),
    "one county": (4326, [(13.2, 52.4), (13.6, 52.6), (13.4, 52.5)]),
    "one country on its grid": (27700, [(-5, 50.3), (1.2, 52.6), (-4.2, 57.5)]),
}


@pytest.mark.parametrize("name", SCATTERED)
def test_sites_that_are_far_apart_each_stand_upright_in_their_place(tmp_path, name):
    code, places = SCATTERED[name]
    plots = {f"site {at}": outline_at(*place, code) for at, place in enumerate(places)}
    save_sites(tmp_path, *((plot, {"id": key}) for key, plot in plots.items()), code=code)
    tiles = written(tmp_path, BLOCK).all()
    assert sorted(key for tile in tiles if not tile.children for key in tile.buildings()) == list(plots)
    for tile in tiles:
        tolerance = 0.03 + coarseness(np.vstack(list(tile.buildings().values())))
        for key, points in tile.buildings().items():
            assert_stands_on(points, plots[key], code, tolerance)


@pytest.mark.parametrize("instancing", ["on", "off"])
def test_a_deep_tree_has_each_building_in_one_leaf(tmp_path, instancing):
    # In a tree of fours, more than 256 leaves need a fifth level.
    corners = [(600 * x, 600 * y) for x in range(17) for y in range(17)]
    plots = {f"{x} {y}": box(x, y, x + 20, y + 10) for x, y in corners}
    save_sites(tmp_path, *((plot, {"id": key}) for key, plot in plots.items()))
    tiles = written(tmp_path, BAYS, "--instancing", instancing).all()
    assert any(tile.is_link for tile in tiles)
    assert {tile.path.name for tile in tiles} | {"tileset.json"} == {one.name for one in tiles[0].path.parent.iterdir()}
    leaves = [tile for tile in tiles if not tile.children]
    assert sorted(key for tile in leaves for key in tile.buildings()) == sorted(plots)
    for tile in leaves[::17]:
        assert ("EXT_mesh_gpu_instancing" in Glb(tile.path).json["extensionsUsed"]) == (instancing == "on")
        for key, points in tile.buildings().items():
            assert_stands_on(points, plots[key], 3879, 0.005)
    assert {key: len(points) for key, points in tiles[0].buildings().items()} == dict.fromkeys(plots, 24)


def test_the_mass_of_a_building_from_one_rule_is_one_box(tmp_path):
    save_sites(tmp_path, (box(0, 0, 20, 10), {"id": "a"}))
    mass, detail = written(tmp_path, BAYS.replace("mass; mass ::", "")).all()
    assert [len(tile.buildings()["a"]) for tile in [mass, detail]] == [24, 60 * 24]


def test_a_second_run_leaves_none_of_the_old_tiles(tmp_path):
    for count, files in [(4, 6), (1, 3)]:
        save_sites(tmp_path, *((box(600 * at, 0, 600 * at + 9, 9), {}) for at in range(count)))
        written(tmp_path, BLOCK)
        assert len(list((tmp_path / "a.tiles").iterdir())) == files


def test_a_model_on_no_map_is_refused(tmp_path):
    done = attempt(tmp_path, "rules { all :: block.; }", "-o", "a.tiles", site=None)
    assert (done.returncode, "--site" in done.stderr, (tmp_path / "a.tiles").exists()) == (1, True, False)


@pytest.mark.parametrize("options", [[], ["--instancing", "on"], ["--merge", "look"]])
@pytest.mark.parametrize("name", ["a.glb", "a.gltf"])
def test_in_gltf_the_node_of_a_site_has_its_id_and_attributes(tmp_path, name, options):
    own = [{"id": "Töölö 1", "floors": 4.5, "listed": True, 'a "b"': "c\n"}, {"id": "b", "floors": 2}]
    save_sites(tmp_path, (box(0, 0, 20, 10), own[0]), (box(30, 0, 50, 10), own[1]))
    run(tmp_path, BAYS, "-o", name, *options)
    path = tmp_path / name
    document = Glb(path).json if name == "a.glb" else json.loads(path.read_text(encoding="utf-8"))
    assert [node["extras"] for node in document["nodes"] if "id" in node.get("extras", {})] == own
