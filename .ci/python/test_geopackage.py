"""Reads and edits psm's GeoPackages with GDAL, and judges them by its validator, the GeoJSON and shapely."""

import json
import sqlite3
from contextlib import closing

import ezdxf
import geopandas
import numpy as np
import pandas
import pyogrio
import pyproj
import pytest
import shapely
from maps import BLOCK, EAST, GRID, NORTH, OUTLINE, box, outline_at, run, save_sites
from osgeo_utils.samples import validate_gpkg

YARD = box(0, 0, 60, 40) - box(10, 10, 20, 25)
KINDS = """rules { lot :: { extrude(9) repeat("y", {3}) set("level", piece.index) storey., lawn.,
                            T(0, 9, 0) extrude(2) void() air., T(100, 0, 0) context() extrude(5) old. }; }"""


def written(folder, program, *arguments, **site):
    """The layers of a file that GDAL's validator has passed."""
    run(folder, program, "-o", "a.gpkg", *arguments, **site)
    path = folder / "a.gpkg"
    assert validate_gpkg.check(str(path), abort_at_first_error=False, extra_checks=True, warning_as_error=True) == []
    assert rows(path, "PRAGMA integrity_check") == [("ok",)]
    return {name: geopandas.read_file(path, layer=name) for name, _ in pyogrio.list_layers(path)}


def rows(path, query):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchall()


@pytest.mark.parametrize(
    ("code", "longitude", "latitude"),
    [
        (GRID, 24.9, 60.2),
        (4326, 151.2, -33.9),
        (4277, -1.5, 53.8),
        (2263, -74, 40.7),
        (5513, 14.4, 50.1),
        (3857, 13, 52),
    ],
)
def test_the_layers_hold_what_the_geojson_does(tmp_path, code, longitude, latitude):
    plot = outline_at(longitude, latitude, code)
    save_sites(tmp_path, (plot, {"id": "a", "use": "Töölö"}), code=code)
    layers = written(tmp_path, KINDS, "-o", "a.geojson")
    assert {name: len(layer) for name, layer in layers.items()} == {"solid": 3, "sheet": 1, "void": 1, "context": 1}
    features = json.loads((tmp_path / "a.geojson").read_text(encoding="utf-8"))["features"]
    tolerance = plot.length * 1e-7
    for name, layer in layers.items():
        assert layer.crs.to_epsg() == code
        twins = [one for one in features if one["properties"]["kind"] == name]
        assert layer.drop(columns="geometry").to_dict("records") == [one["properties"] for one in twins]
        for geometry, twin in zip(layer.geometry, twins, strict=True):
            assert geometry.hausdorff_distance(shapely.geometry.shape(twin["geometry"])) < tolerance
        assert pyogrio.read_info(tmp_path / "a.gpkg", name)["total_bounds"] == pytest.approx(layer.total_bounds, 1e-12)
    assert layers["sheet"].geometry[0].hausdorff_distance(plot) < tolerance
    # GDAL goes by the code, but other readers go by the text.
    ((text,),) = rows(tmp_path / "a.gpkg", f"SELECT definition FROM gpkg_spatial_ref_sys WHERE srs_id = {code}")
    if code == 5513:
        # A grid that runs south and west is named by its code alone.
        assert text == "undefined"
        return
    same = pyproj.Transformer.from_crs(code, text, always_xy=True).transform(*plot.exterior.coords[0])
    assert same == pytest.approx(plot.exterior.coords[0], abs=plot.length * 1e-4)


def test_a_grid_without_a_code_is_written_by_its_parameters(tmp_path):
    own = "+proj=tmerc +lat_0=60 +lon_0=24.5 +k=1 +x_0=1234 +y_0=567 +datum=WGS84"
    geopandas.GeoSeries([YARD], crs=GRID).to_crs(own).to_file(tmp_path / "b.shp")
    solid = written(tmp_path, BLOCK, site="b.shp")["solid"]
    assert solid.to_crs(GRID).geometry[0].hausdorff_distance(YARD) < 1e-3


def test_a_drawing_in_millimetres_comes_out_in_the_metres_of_its_grid(tmp_path):
    plot, drawing = shapely.Polygon(np.add(OUTLINE, [EAST, NORTH])), ezdxf.new(units=4)
    drawing.modelspace().add_lwpolyline(np.multiply(plot.exterior.coords[:-1], 1000), close=True)
    drawing.saveas(tmp_path / "a.dxf")
    solid = written(tmp_path, BLOCK, "--crs", f"EPSG:{GRID}", site="a.dxf")["solid"]
    assert solid.crs.to_epsg() == GRID
    assert solid.geometry[0].hausdorff_distance(plot) < 1e-6


def test_the_index_finds_what_shapely_does_also_after_an_edit(tmp_path):
    plots = [box(30 * x, 30 * y, 30 * x + 20, 30 * y + 10) for x in range(20) for y in range(20)]
    save_sites(tmp_path, *((plot, {"number": at}) for at, plot in enumerate(plots)))
    solid, path, window = written(tmp_path, BLOCK)["solid"], tmp_path / "a.gpkg", box(95, 215, 250, 305)
    assert pyogrio.read_info(path)["capabilities"]["fast_spatial_filter"]
    assert rows(path, "SELECT rtreecheck('rtree_solid_geom'), count(*) FROM rtree_solid_geom") == [("ok", 400)]
    expected = [at for at, plot in enumerate(plots) if plot.intersects(window)]
    assert sorted(geopandas.read_file(path, bbox=window.bounds).number) == expected
    added = solid[:1].assign(number=400, geometry=[shapely.MultiPolygon([box(100, 222, 101, 223)])])
    added.to_file(path, layer="solid", mode="a")
    assert sorted(geopandas.read_file(path, bbox=window.bounds).number) == [*expected, 400]


def test_columns_have_the_type_of_all_their_values(tmp_path):
    first = {"whole": 3, "real": 1, "truth": True, "text": "a", "mixed": 1, "rare": 2.5, "large": 2**40}
    second = {"whole": -4, "real": 0.1, "truth": False, "text": "", "mixed": "b", "large": 1}
    save_sites(tmp_path, (box(0, 0, 9, 9), first), (box(20, 0, 29, 9), second))
    solid = written(tmp_path, 'rules { lot :: extrude(9) set("list", {1, 2}) block.; }')["solid"]
    info = pyogrio.read_info(tmp_path / "a.gpkg")
    types = dict(zip(info["fields"], info["dtypes"], strict=True))
    assert [types[name] for name in first] == ["int64", "float64", "bool", "object", "object", "float64", "int64"]
    assert solid.loc[0, list(first)].to_dict() == first | {"mixed": "1"}
    assert solid.loc[1, list(second)].to_dict() == second
    assert pandas.isna(solid.rare[1])
    assert json.loads(solid["list"][0]) == [1, 2]


def test_no_name_or_value_is_lost_or_taken_for_sql(tmp_path):
    names = [
        "fid",
        "FID",
        "geom",
        "Height",
        "height",
        "height.2",
        "Label",
        "rowid",
        "select",
        "Ä",
        "ä",
        "東京",
        "",
        "_",
    ]
    names += ['a"b', "a'b", "a b", "a\nb", "a\0b", "?1", "$layer", "$attributes", 'x" TEXT); DROP TABLE solid; --']
    own = {name: f'{at}\'); "Töölö" --\n' for at, name in enumerate(names)}
    save_sites(tmp_path, (YARD, own))
    row = written(tmp_path, BLOCK)["solid"].iloc[0]
    assert row[:6].to_list() == ["block", "solid", "a/lot/block", 0, 9, pytest.approx(2250 * 9)]
    assert sorted(row[6:-1]) == sorted(own.values())
    for name in ["select", "Ä", "ä", "東京", 'a"b', "a'b", "a b", "?1", "$layer", "$attributes", names[-1]]:
        assert row[name] == own[name]
    assert row.geometry.equals(YARD)
    assert len(geopandas.read_file(tmp_path / "a.gpkg", bbox=YARD.bounds)) == 1


def test_upright_sheets_are_lines_beside_the_level_ones(tmp_path):
    save_sites(tmp_path, (box(0, 0, 20, 10), {}))
    for arms, kind, areas in [("", "MultiLineString", 0), (", top: roof.", "Unknown", 200)]:
        sheet = written(tmp_path, f'rules {{ lot :: extrude(9) comp("f") {{ vertical: wall.{arms} }}; }}')["sheet"]
        assert pyogrio.list_layers(tmp_path / "a.gpkg").tolist() == [["sheet", kind]]
        assert shapely.union_all(sheet[sheet.label == "wall"].geometry).equals(box(0, 0, 20, 10).exterior)
        assert sheet.area.sum() == areas


def test_points_stay_points(tmp_path):
    save_sites(tmp_path, (YARD, {}))
    trees = [shapely.Point(EAST + 3, NORTH + 4), shapely.Point(EAST + 50, NORTH + 7)]
    geopandas.GeoSeries(trees, crs=GRID).to_file(tmp_path / "trees.gpkg")
    (layer,) = written(tmp_path, 'rules (loadPoints("trees.gpkg")) { tree :: terminal; }').values()
    assert list(layer.geometry) == [shapely.MultiPoint([tree]) for tree in trees]


def test_an_empty_model_still_opens(tmp_path):
    save_sites(tmp_path, (YARD, {}))
    assert sum(map(len, written(tmp_path, "rules { lot :: nil; }").values())) == 0


def test_a_model_on_no_map_is_in_plain_metres(tmp_path):
    solid = written(tmp_path, 'rules { all :: T(10, 0, -20) I("box", {4, 9, 6}) block.; }', site=None)["solid"]
    assert solid.crs is None or solid.crs.is_engineering
    assert solid.geometry[0].equals(shapely.box(8, 17, 12, 23))


def test_a_second_run_replaces_the_file_and_psm_reads_it_as_a_site(tmp_path):
    save_sites(tmp_path, (YARD, {"id": "yard", "listed": True}))
    written(tmp_path, KINDS)
    assert list(written(tmp_path, BLOCK)) == ["solid"]
    done = run(tmp_path, "print(round(myShape.area()), @id, @listed, @height);", site="a.gpkg")
    assert (done.stdout, done.stderr) == ("2250 yard true 9\n", "")
