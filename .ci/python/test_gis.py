"""Reads the files that GDAL and ezdxf write, and judges them by pyproj and shapely. PSM names the binary."""

import json
import math
import os
import random
import shutil
import sqlite3
import struct
import subprocess
import zipfile
from contextlib import closing

import ezdxf
import geopandas
import pyproj
import pytest
import shapely

pytestmark = pytest.mark.filterwarnings("ignore:'crs' was not provided")

GRID = 3879
EAST, NORTH = 25_496_000, 6_673_000
FORMATS = ["gpkg", "shp", "kml", "geojson"]
AREA = "print(myShape.area());"


def on_grid(geometry):
    return shapely.transform(geometry, lambda points: points + [EAST, NORTH])


def box(*bounds):
    return on_grid(shapely.box(*bounds))


YARD = box(0, 0, 60, 40) - box(10, 10, 20, 25)


def save(path, geometries, code=GRID, options=None, **columns):
    frame = geopandas.GeoDataFrame(columns, geometry=geometries, crs=GRID)
    frame = frame.to_crs(code) if code else frame.set_crs(None, allow_override=True)
    frame.to_file(path, driver="KML" if path.suffix == ".kml" else None, **options or {})


def attempt(folder, program, *arguments):
    (folder / "a.psm").write_text(program, encoding="utf-8")
    command = [os.environ["PSM"], "run", "a.psm", "-q", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=60)


def printed(folder, program, *arguments):
    done = attempt(folder, program, *arguments)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def numbers(folder, program, *arguments):
    return [float(word) for line in printed(folder, program, *arguments) for word in line.split()]


def refusal(folder, *arguments, program=AREA):
    done = attempt(folder, program, *arguments)
    assert done.returncode == 1, done.stderr
    return done.stderr


def sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("code", [GRID, 3067, 4326, 3857])
def test_a_site_keeps_its_holes_parts_and_attributes(tmp_path, kind, code):
    pair = shapely.MultiPolygon([box(70, 0, 80, 10), box(90, 0, 95, 10)])
    save(tmp_path / f"a.{kind}", [YARD, pair], code, id=["yard", "pair"], use=["Pöllö & co", None], floors=[4.5, 2])
    program = 'print(myShape.area()); print(@id, @use ?? "none", @floors * 2);'
    lines = printed(tmp_path, program, "--site", f"a.{kind}")
    assert [float(line) for line in lines[::2]] == pytest.approx([2250, 100, 50], 1e-3)
    assert lines[1::2] == ["yard Pöllö & co 9", "pair none 4", "pair none 4"]


@pytest.mark.parametrize("first", [GRID, 3067, 2393, 4326, 3857])
@pytest.mark.parametrize("later", [GRID, 3067, 4326, 3857])
def test_a_later_file_lands_on_the_site_whatever_their_systems(tmp_path, first, later):
    save(tmp_path / "site.gpkg", [YARD], first)
    save(tmp_path / "other.shp", [box(30, 20, 100, 100)], later)
    program = 'print(myShape.intersect(load("other.shp")).area(), load("other.shp", within: myShape).length);'
    # The old Finnish datum has several shifts, which differ by up to a metre.
    tolerance = 0.08 if first == 2393 else 2e-3
    assert numbers(tmp_path, program, "--site", "site.gpkg") == pytest.approx([600, 1], tolerance)


ESRI_CODES = [2056, 2154, 2193, 2263, 3006, 3035, 3067, 3414, 3857, 3879, 4258, 4269, 4326, 5514, 7856, 21781]
ESRI_CODES += [25832, 26918, 27572, 27700, 28992, 31370, 31467, 32633, 32756, 6677, 2180, 2039, 5070, 3763, 5186]
ESRI_CODES += [2048, 2053, 22291]


@pytest.mark.parametrize("code", ESRI_CODES)
def test_the_text_of_a_prj_file_is_recognised(tmp_path, code):
    west, south, east, north = pyproj.CRS(code).area_of_use.bounds
    x, y = (west + east) / 2, (south + north) / 2
    geopandas.GeoSeries([shapely.box(x, y, x + 1e-3, y + 1e-3)], crs=4326).to_crs(code).to_file(tmp_path / "a.shp")
    assert "EPSG" not in (tmp_path / "a.prj").read_text()
    assert attempt(tmp_path, "rules { lot :: plot.; }", "--site", "a.shp", "-o", "b.geojson").returncode == 0
    assert json.loads((tmp_path / "b.geojson").read_text())["crs"]["properties"]["name"].endswith(f"EPSG::{code}")


@pytest.mark.parametrize("kind", ["shp", "gpkg"])
def test_a_grid_without_a_code_is_used_by_its_parameters(tmp_path, kind):
    own = "+proj=tmerc +lat_0=60 +lon_0=24.5 +k=1 +x_0=1234 +y_0=567 +datum=WGS84"
    save(tmp_path / f"a.{kind}", [YARD], own)
    save(tmp_path / f"b.{kind}", [box(30, 20, 100, 100)], own.replace("1234", "1250"))
    program = f'print(myShape.intersect(load("b.{kind}")).area()); rules {{ lot :: plot.; }}'
    assert numbers(tmp_path, program, "--site", f"a.{kind}", "-o", "c.geojson") == pytest.approx([600], 1e-3)
    assert geopandas.read_file(tmp_path / "c.geojson").to_crs(GRID).geometry[0].hausdorff_distance(YARD) < 1e-3
    assert numbers(tmp_path, program, "--site", "c.geojson") == pytest.approx([600], 1e-3)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize(("first", "later"), [(GRID, GRID), (GRID, 4326), (4326, 3067)])
def test_within_gives_what_shapely_finds(tmp_path, kind, first, later):
    dice = random.Random(1)
    places = [on_grid(shapely.Point(dice.uniform(-40, 100), dice.uniform(-40, 80))) for _ in range(300)]

    def step(place):
        return shapely.Point(place.x + dice.uniform(-20, 20), place.y + dice.uniform(-20, 20))

    broken = shapely.Polygon([(0, 0), (9, 9), (9, 0), (0, 9)])
    outside = [on_grid(shapely.transform(broken, lambda points: points + 500)), box(0, 4e5, 9, 4e5 + 9)]
    contents = {
        "load": [place.buffer(dice.uniform(1, 9), 2) for place in places] + [box(-99, -99, 199, 199), *outside],
        "loadLines": [shapely.LineString([place, step(place), step(place)]) for place in places],
        "loadPoints": places,
    }
    save(tmp_path / "site.gpkg", [YARD], first)
    for call, geometries in contents.items():
        save(tmp_path / f"{call}.{kind}", geometries, later, number=range(len(geometries)))
        program = f'print({call}("{call}.{kind}", within: myShape).map(@number));'
        found = printed(tmp_path, program, "--site", "site.gpkg")[0].strip("{}").split(", ")
        assert found == [str(at) for at, geometry in enumerate(geometries) if geometry.intersects(YARD)]


def test_sites_in_two_cities_each_get_their_own_neighbours(tmp_path):
    save(tmp_path / "sites.gpkg", [box(0, 0, 50, 50), box(0, 2e5, 50, 2e5 + 50), box(50, 0, 60, 50)], 4326)
    save(tmp_path / "city.gpkg", [box(45, 0, 70, 10), box(40, 2e5, 90, 2e5 + 20)], 3067)
    done = attempt(
        tmp_path, 'print(myShape.intersect(load("city.gpkg", within: myShape)).area());', "--site", "sites.gpkg"
    )
    assert [float(line) for line in done.stdout.split()] == pytest.approx([50, 200, 100], 1e-3)


@pytest.mark.parametrize("kind", ["shp", "gpkg", "kml"])
def test_heights_are_dropped(tmp_path, kind):
    line = on_grid(shapely.MultiLineString([[(0, 0), (30, 0), (30, 40)], [(0, 5), (0, 9)]]))
    points = on_grid(shapely.MultiPoint([(40, 25), (33, 18)]))
    for name, geometry in {"a": YARD, "b": line, "c": points}.items():
        save(tmp_path / f"{name}.{kind}", [shapely.force_3d(geometry, 17)])
    program = f"""Curve[] lines = loadLines("b.{kind}"); Shape[] points = loadPoints("c.{kind}");
        print(myShape.area(), lines[0].length, lines[1].length, points[0].x, points[0].y, points[0].z, points[1].x);"""
    assert numbers(tmp_path, program, "--site", f"a.{kind}") == pytest.approx([2250, 70, 4, 10, 0, -5, 3], abs=0.05)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("UTF-8", "Töölö 東京"), ("CP1252", "Töölö €"), ("CP1251", "Москва"), ("CP850", "Töölö"), ("CP932", "東京")],
)
def test_the_code_page_of_a_shapefile(tmp_path, encoding, text):
    save(tmp_path / "a.shp", [YARD], options={"encoding": encoding}, name=[text])
    assert printed(tmp_path, "print(@name);", "--site", "a.shp") == [text]


def test_an_archive_from_a_mac_with_folders_and_capitals(tmp_path):
    save(tmp_path / "Tontti ä.shp", [YARD])
    save(tmp_path / "parks.shp", [box(0, 0, 7, 3)])
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in [*tmp_path.glob("Tontti*"), *tmp_path.glob("parks*")]:
            archive.write(path, f"export/data/{path.stem}{path.suffix.upper()}")
            archive.writestr(f"__MACOSX/export/data/._{path.name}", "shadow")
    assert "`Tontti ä`, `parks`;" in refusal(tmp_path, "--site", "a.zip")
    assert numbers(tmp_path, AREA, "--site", "a.zip", "--layer", "TONTTI Ä") == pytest.approx([2250])
    assert numbers(tmp_path, AREA, "--site", "a.zip", "--layer", "parks,tontti ä") == pytest.approx([2250, 21])


@pytest.mark.parametrize("kind", ["shp", "gpkg"])
def test_crs_names_the_system_of_a_file_without_one(tmp_path, kind):
    save(tmp_path / f"a.{kind}", [YARD], None)
    save(tmp_path / "b.kml", [box(30, 20, 100, 100)])
    assert "--crs" in refusal(tmp_path, "--site", f"a.{kind}")
    assert numbers(tmp_path, AREA, "--site", f"a.{kind}", "--site-units", "ft") == pytest.approx([2250 * 0.3048**2])
    for site, other in [(f"a.{kind}", "b.kml"), ("b.kml", f"a.{kind}")]:
        program = f'print(myShape.intersect(load("{other}")).area());'
        assert numbers(tmp_path, program, "--site", site, "--crs", "EPSG:3879") == pytest.approx([600], 1e-3)


def test_a_drawing_in_millimetres_on_a_named_grid_with_its_lines_and_blocks(tmp_path):
    drawing = ezdxf.new(units=4)
    space, at = drawing.modelspace(), lambda x, y: ((EAST + x) * 1000, (NORTH + y) * 1000)
    space.add_lwpolyline([at(0, 0), at(60, 0), at(60, 40), at(0, 40)], close=True, dxfattribs={"layer": "plot"})
    space.add_arc(at(0, 0), 10_000, 0, 90, dxfattribs={"layer": "road"})
    drawing.blocks.new("oak").add_circle((0, 0), 500)
    space.add_blockref("oak", at(40, 25), dxfattribs={"layer": "trees", "xscale": 4}).add_attrib("crown", "6.5")
    drawing.saveas(tmp_path / "a.dxf")
    save(tmp_path / "b.gpkg", [box(30, 20, 100, 100)], 4326)
    program = """Shape tree = loadPoints("a.dxf")[0];
        print(myShape.intersect(load("b.gpkg")).area(), loadLines("a.dxf")[0].length, tree.x, tree.z, tree.@crown);
        print(loadLines("a.dxf", layer: "plot")[0].length, tree.@scale);"""
    found = numbers(tmp_path, program, "--site", "a.dxf", "--layer", "plot", "--crs", "3879")
    assert found == pytest.approx([600, 5 * math.pi, 10, -5, 6.5, 200, 4], 1e-3)


def test_the_layers_of_a_geopackage_are_names_and_never_sql(tmp_path):
    odd = 'x"; DROP TABLE plots; --'
    save(tmp_path / "a.gpkg", [YARD], options={"layer": "plots"}, listed=[True])
    save(tmp_path / "a.gpkg", [box(0, 0, 7, 3)], options={"layer": odd})
    save(tmp_path / "a.gpkg", [box(0, 0, 7, 3)], 4326, {"layer": "parks"})
    sql(tmp_path / "a.gpkg", "PRAGMA journal_mode = WAL")
    assert "`plots`" in refusal(tmp_path, "--site", "a.gpkg")
    assert "has no layer" in refusal(tmp_path, "--site", "a.gpkg", "--layer", "plots' OR '1'='1")
    assert "different coordinate systems" in refusal(tmp_path, "--site", "a.gpkg", "--layer", "plots,parks")
    assert numbers(tmp_path, AREA, "--site", "a.gpkg", "--layer", odd) == pytest.approx([21])
    assert printed(tmp_path, "print(@listed, @layer);", "--site", "a.gpkg", "--layer", "Plots") == ["true plots"]


def test_the_layers_of_a_kmz_which_are_files_of_their_own(tmp_path):
    frame = geopandas.GeoDataFrame({"listed": [True]}, geometry=[YARD], crs=GRID)
    frame.to_file(tmp_path / "a.kmz", driver="LIBKML", layer="plots")
    assert numbers(tmp_path, AREA, "--site", "a.kmz") == pytest.approx([2250], 1e-3)
    assert printed(tmp_path, "print(@listed);", "--site", "a.kmz", "--layer", "plots") == ["true"]


def test_an_endless_view_is_not_run(tmp_path):
    save(tmp_path / "a.gpkg", [YARD])
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) AS geom FROM n"
    sql(tmp_path / "a.gpkg", f"DROP TABLE a; CREATE VIEW a AS {endless}")
    assert "is a view" in refusal(tmp_path, "--site", "a.gpkg")


@pytest.mark.parametrize("name", ["a.gpkg", "a.shp", "a.shx", "a.dbf", "a.prj", "a.kml", "a.zip"])
def test_a_cut_file_is_refused_and_flipped_bytes_never_crash(tmp_path, name):
    (tmp_path / "parts").mkdir()
    site = name if name in ["a.gpkg", "a.kml", "a.zip"] else "a.shp"
    for path in [tmp_path / "parts/a.shp", tmp_path / site.replace("zip", "shp")]:
        save(path, [YARD, box(70, 0, 80, 10)], use=["yard", "shed"])
    shutil.make_archive(str(tmp_path / "a"), "zip", tmp_path / "parts")
    whole, dice = (tmp_path / name).read_bytes(), random.Random(2)
    for length in [0, len(whole) - 9, *dice.sample(range(len(whole) - 9), 10)]:
        (tmp_path / name).write_bytes(whole[:length])
        assert f"cannot use {site}" in refusal(tmp_path, "--site", site)
    filled = [at for at, byte in enumerate(whole) if byte or len(whole) < 9999]
    for _ in range(40):
        flipped = bytearray(whole)
        for at in dice.sample(filled, 3):
            flipped[at] ^= dice.choice([1, 0x40, 0x80, 0xFF])
        (tmp_path / name).write_bytes(flipped)
        done = attempt(tmp_path, AREA, "--site", site)
        assert done.returncode in [0, 1] and "panicked" not in done.stderr, done.stderr


@pytest.mark.parametrize(("stated", "cause"), [(2**31, "more than 1 GiB"), (100, "damaged"), (2**29, "damaged")])
def test_an_archive_is_unpacked_no_further_than_it_says(tmp_path, stated, cause):
    with zipfile.ZipFile(tmp_path / "a.kmz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("doc.kml", " " * 10**7)
    packed = (tmp_path / "a.kmz").read_bytes().replace(struct.pack("<I", 10**7), struct.pack("<I", stated))
    (tmp_path / "a.kmz").write_bytes(packed)
    assert cause in refusal(tmp_path, "--site", "a.kmz")


@pytest.mark.parametrize(("ellipsoid", "warns"), [("GRS80", False), ("bessel", True)])
def test_a_grid_on_a_datum_without_a_name(tmp_path, ellipsoid, warns):
    save(tmp_path / "a.shp", [YARD], f"+proj=tmerc +lat_0=60 +lon_0=24.5 +x_0=1234 +ellps={ellipsoid}")
    save(tmp_path / "b.kml", [box(30, 20, 100, 100)])
    done = attempt(tmp_path, 'print(myShape.intersect(load("b.kml")).area());', "--site", "a.shp")
    assert float(done.stdout) == pytest.approx(600, 1e-3)
    assert ("out of place" in done.stderr) == warns


@pytest.mark.parametrize("version", ["WKT1_GDAL", "WKT2_2019"])
def test_a_prj_that_psm_cannot_read_is_known_by_its_code(tmp_path, version):
    plot = geopandas.GeoSeries([shapely.box(2_500_000, 6_000_000, 2_500_030, 6_000_020)], crs=27200)
    plot.to_file(tmp_path / "a.shp")
    (tmp_path / "a.prj").write_text(plot.crs.to_wkt(version))
    assert numbers(tmp_path, AREA, "--site", "a.shp") == [600]
