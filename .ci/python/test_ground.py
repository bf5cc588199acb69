"""Gives psm one hillside as GDAL saves it in many ways, and judges it by numpy and pyproj. PSM names the binary."""

import json
import os
import subprocess

import geopandas
import numpy as np
import pyproj
import pytest
import rasterio
import rasterio.shutil
import shapely
from rasterio.transform import Affine

WEST, NORTH, CELL, COLUMNS, ROWS = 385_000, 6_672_000, 2, 75, 53
PLACE = Affine(CELL, 0, WEST, 0, -CELL, NORTH)
HEIGHTS = np.random.default_rng(1).integers(20, 120, (ROWS, COLUMNS)).astype("f8")
CELLS = [(0, 0), (ROWS - 1, COLUMNS - 1), (ROWS - 1, 0), (17, 70), (50, 33), (31, 32)]
TILES = {"tiled": True, "blockxsize": 32, "blockysize": 16}
SURVEY_FOOT = 1200 / 3937


def save(path, heights=HEIGHTS, crs="EPSG:3067", transform=PLACE, dtype="float32", prepare=None, **options):
    rows, columns = heights.shape
    options = {"driver": "GTiff", "count": 1, **options}
    with rasterio.open(
        path, "w", width=columns, height=rows, dtype=dtype, crs=crs, transform=transform, **options
    ) as file:
        if prepare:
            prepare(file)
        file.write(heights.astype(dtype), 1)


def run(folder, program, *options):
    (folder / "main.psm").write_text(f'Terrain ground = terrain("dem.tif");\n{program}')
    command = [os.environ["PSM"], "run", "main.psm", "--quiet", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60, check=False)


def printed(folder, program, *options):
    done = run(folder, program, *options)
    assert (done.returncode, done.stderr) == (0, "")
    return [float(word) for word in done.stdout.split()]


def assert_reads(folder, unit=1):
    """With no site, the middle of the raster is the plan's origin."""
    points = [((column + 0.5 - COLUMNS / 2) * CELL, (ROWS / 2 - row - 0.5) * CELL) for row, column in CELLS]
    found = printed(folder, "".join(f"print(ground.height({{{east}, {north}}}));" for east, north in points))
    assert found == pytest.approx([HEIGHTS[cell] * unit for cell in CELLS], abs=1e-8)


@pytest.mark.parametrize("layout", [{}, {"blockysize": 7, "endianness": "big"}, {**TILES, "bigtiff": "yes"}], ids=str)
@pytest.mark.parametrize(
    ("dtype", "compress", "predictor"),
    [
        ("uint8", "none", 1),
        ("int16", "lzw", 2),
        ("uint16", "packbits", 1),
        ("int32", "deflate", 2),
        ("float32", "lzw", 3),
        ("float32", "deflate", 2),
        ("float64", "deflate", 3),
    ],
)
def test_ways_to_store_heights(tmp_path, layout, dtype, compress, predictor):
    save(tmp_path / "dem.tif", dtype=dtype, compress=compress, predictor=predictor, **layout)
    assert_reads(tmp_path)


def test_cloud_optimised(tmp_path):
    save(tmp_path / "plain.tif")
    rasterio.shutil.copy(tmp_path / "plain.tif", tmp_path / "dem.tif", driver="COG", overview_count=2)
    assert_reads(tmp_path)


def test_pixel_is_point(tmp_path):
    save(tmp_path / "dem.tif", prepare=lambda file: file.update_tags(AREA_OR_POINT="Point"))
    site = save_site(tmp_path, shapely.box(WEST + 1, NORTH - 5, WEST + 5, NORTH - 1), 3067)
    assert printed(tmp_path, "print(ground.height({0, 0}));", *site) == [HEIGHTS[1, 1]]


def test_rows_from_the_south_or_down_the_columns(tmp_path):
    save(tmp_path / "dem.tif", HEIGHTS[::-1], transform=Affine(CELL, 0, WEST, 0, CELL, NORTH - ROWS * CELL))
    assert_reads(tmp_path)
    save(tmp_path / "dem.tif", HEIGHTS.T, transform=Affine(0, CELL, WEST, -CELL, 0, NORTH))
    assert_reads(tmp_path)


@pytest.mark.parametrize("crs", ["EPSG:3067", "EPSG:3067+3900"])
def test_scale_and_offset(tmp_path, crs):
    def scaled(file):
        file.scales, file.offsets = [0.25], [100]

    save(tmp_path / "dem.tif", (HEIGHTS - 100) * 4, crs, dtype="int16", prepare=scaled)
    assert_reads(tmp_path)


@pytest.mark.parametrize(("vertical", "unit"), [(6360, SURVEY_FOOT), (8228, 0.3048), (5703, 1)])
@pytest.mark.parametrize("version", ["1.0", "1.1"])
def test_unit_of_the_vertical_system(tmp_path, vertical, unit, version):
    save(tmp_path / "dem.tif", crs=f"EPSG:3067+{vertical}", geotiff_version=version)
    assert_reads(tmp_path, unit)


def test_unit_of_the_vertical_system_in_a_prj(tmp_path):
    save(tmp_path / "dem.tif", crs="EPSG:3067+6360", driver="AAIGrid")
    assert_reads(tmp_path, SURVEY_FOOT)


def test_a_local_grid_is_the_sites_own(tmp_path):
    save(tmp_path / "dem.tif", crs='LOCAL_CS["works",UNIT["metre",1]]')
    site = save_site(tmp_path, shapely.box(WEST + 1, NORTH - 5, WEST + 5, NORTH - 1), 3067)
    assert printed(tmp_path, "print(ground.height({0, 0}));", *site) == [HEIGHTS[1, 1]]


def test_unit_of_the_band(tmp_path):
    save(tmp_path / "dem.tif", prepare=lambda file: file.set_band_unit(1, "ft"))
    assert_reads(tmp_path, 0.3048)


@pytest.mark.parametrize(
    ("dtype", "value", "declared"),
    [
        ("float32", 0.1, True),
        ("float32", np.finfo("f4").min, True),
        ("float32", np.nan, False),
        ("uint16", 0, True),
        ("int16", -32768, False),
        ("float64", -9999, False),
    ],
)
def test_no_data(tmp_path, dtype, value, declared):
    heights = HEIGHTS.copy()
    heights[16:32, 32:64] = value
    save(tmp_path / "dem.tif", heights, dtype=dtype, nodata=value if declared else None, sparse_ok=declared, **TILES)
    done = run(tmp_path, "print(ground.height({-60, 0})); print(ground.height({0, 0}));")
    assert len(done.stdout.split()) == 1
    assert f"no data at the plan point {{0, 0}}, which is ({WEST + COLUMNS}, {NORTH - ROWS}) in the file" in done.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"count": 3, "dtype": "uint8"}, "a picture"),
        ({"dtype": "uint8", "prepare": lambda file: file.write_colormap(1, {0: (1, 2, 3)})}, "a picture"),
        ({"count": 2}, "2 bands"),
        ({"compress": "zstd"}, "ZSTD"),
        ({"compress": "lerc"}, "LERC"),
        ({"dtype": "uint16", "nbits": 12}, "12-bit"),
        ({"prepare": lambda file: file.write_mask(HEIGHTS > 50)}, "by a mask"),
        ({"profile": "baseline"}, "where it lies"),
        ({"crs": "+proj=utm +zone=35 +ellps=intl +towgs84=-20,30,10"}, "no EPSG code"),
        ({"crs": "+proj=sinu +lon_0=20 +datum=WGS84"}, "no EPSG code"),
    ],
)
def test_what_is_refused(tmp_path, options, cause):
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True):
        save(tmp_path / "dem.tif", **options)
    done = run(tmp_path, "")
    assert done.returncode == 1 and cause in done.stderr


WITHOUT_CODES = [
    "+proj=tmerc +lon_0=27 +k=0.9996 +x_0=500050 +datum=WGS84",
    "+proj=tmerc +lat_0=59 +lon_0=25 +x_0=1000 +y_0=2000 +ellps=GRS80 +units=us-ft",
    "+proj=utm +zone=35 +ellps=GRS80 +units=ft",
    "+proj=lcc +lat_0=58 +lon_0=24 +lat_1=59 +lat_2=61 +x_0=100 +y_0=200 +datum=WGS84",
    "+proj=lcc +lat_0=59 +lat_1=59 +lon_0=24 +k_0=0.9999 +x_0=100 +y_0=200 +datum=WGS84",
    "+proj=laea +lat_0=59 +lon_0=24 +x_0=100 +y_0=200 +datum=WGS84",
    "+proj=aea +lat_0=58 +lon_0=24 +lat_1=59 +lat_2=61 +x_0=100 +y_0=200 +datum=WGS84",
    "+proj=aeqd +lat_0=60 +lon_0=25 +x_0=100 +y_0=200 +datum=WGS84",
    "+proj=sterea +lat_0=59 +lon_0=24 +k=0.9999 +x_0=100 +y_0=200 +datum=WGS84",
    "+proj=cass +lat_0=59 +lon_0=24.5 +x_0=100 +y_0=200 +datum=WGS84",
    "+proj=longlat +ellps=GRS80",
]


def save_site(folder, polygon, code):
    crs = {"type": "name", "properties": {"name": f"EPSG:{code}"}}
    features = [{"type": "Feature", "geometry": polygon.__geo_interface__}]
    (folder / "site.geojson").write_text(json.dumps({"type": "FeatureCollection", "crs": crs, "features": features}))
    return "--site", "site.geojson"


@pytest.mark.parametrize(
    ("site_code", "code", "longitude", "latitude"),
    [
        (3067, 3067, 24.9, 60.2),
        (3879, 3067, 24.9, 60.2),
        (4326, 3067, 24.9, 60.2),
        (3857, 3067, 24.9, 60.2),
        (3067, 4326, 24.9, 60.2),
        (4326, 4326, 24.9, 60.2),
        (4326, 3857, 24.9, 60.2),
        (4326, 2056, 8.5, 47.4),
        (27700, 4277, -1.5, 53.8),
        (27700, 32630, -1.5, 53.8),
        (2263, 26918, -74.0, 40.7),
        (26918, 2263, -74.0, 40.7),
        (4326, 4326, 179.9999, -16.8),
        *((4326, system, 24.9, 60.2) for system in WITHOUT_CODES),
        (3067, WITHOUT_CODES[0], 24.9, 60.2),
    ],
)
def test_raster_in_another_system(tmp_path, site_code, code, longitude, latitude):
    """The ground is a plane over the raster's own coordinates, so its extremes are at the corners of the site."""
    globe = pyproj.Geod(ellps="WGS84")
    corners = [globe.fwd(longitude, latitude, *leg)[:2] for leg in [(10, 70), (260, 90), (170, 40)]]
    if longitude > 179:
        corners = [(east % 360, north) for east, north in corners]
    site, own = (
        shapely.Polygon(
            corners if to == 4326 else pyproj.Transformer.from_crs(4326, to, always_xy=True).itransform(corners)
        )
        for to in (site_code, code)
    )
    west, south, east, north = own.bounds
    cell = max(east - west, north - south) / 80
    place = Affine(cell, 0, west - 10 * cell, 0, -cell, north + 10 * cell)
    rows, columns = np.mgrid[:100, :100] + 0.5
    save(
        tmp_path / "dem.tif",
        columns / 4 + rows / 8,
        pyproj.CRS(code).to_wkt(),
        place,
        prepare=lambda file: file.set_band_unit(1, "m"),
    )

    at_corners = [((x - place.c) / 4 + (place.f - y) / 8) / cell for x, y in own.exterior.coords[:3]]
    program = "".join(f'print(shape {{ standOn(ground, "{level}") }}.y);' for level in ("lowest", "highest", "mean"))
    program += "print(shape { drape(ground) }.planArea() / myShape.area());"
    found = printed(tmp_path, program, *save_site(tmp_path, site, site_code))
    assert found[:3] == pytest.approx([min(at_corners), max(at_corners), np.mean(at_corners)], abs=2e-3)
    assert found[3] == pytest.approx(1, abs=1e-9)


def test_earthworks_on_rough_ground(tmp_path):
    """Numpy samples the two triangles between each four centres, finely."""
    save(tmp_path / "dem.tif")
    outline = shapely.Polygon([(11, 9), (41, 14), (27, 22), (36, 43), (8, 37)], [[(15, 17), (21, 19), (17, 30)]])
    east, south = np.mgrid[:50:0.025, :50:0.025] + 0.0125
    inside = shapely.contains_xy(outline, east, south)
    (column, along), (row, down) = (np.divmod(axis[inside] / CELL - 0.5, 1) for axis in (east, south))
    column, row = column.astype(int), row.astype(int)
    first, last = HEIGHTS[row, column], HEIGHTS[row + 1, column + 1]
    side = np.where(along > down, HEIGHTS[row, column + 1], HEIGHTS[row + 1, column])
    depth = first + (side - first) * np.maximum(along, down) + (last - side) * np.minimum(along, down) - 60

    site = save_site(tmp_path, shapely.transform(outline, lambda points: points * [1, -1] + [WEST, NORTH]), 3067)
    found = printed(tmp_path, "Shape pad = shape { T(0, 60, 0) }; print(ground.cut(pad), ground.fill(pad));", *site)
    assert found == pytest.approx([np.maximum(way * depth, 0).mean() * outline.area for way in (1, -1)], rel=1e-3)


@pytest.mark.parametrize("beside", ["dem.prj", "DEM.PRJ", None])
def test_an_ascii_grid_takes_its_system_from_a_prj_or_from_the_option(tmp_path, beside):
    save(tmp_path / "dem.tif", driver="AAIGrid")
    (tmp_path / "dem.prj").rename(tmp_path / (beside or "other.prj"))
    to_degrees = pyproj.Transformer.from_crs(3067, 4326, always_xy=True).transform
    square = shapely.Point(WEST + 32.5 * CELL, NORTH - 31.5 * CELL).buffer(5, cap_style="square")
    (tmp_path / "site.geojson").write_text(shapely.to_geojson(shapely.transform(square, to_degrees, interleaved=False)))
    options = ["--site", "site.geojson", *([] if beside else ["--crs", "EPSG:3067"])]
    assert printed(tmp_path, "print(ground.height({0, 0}));", *options) == pytest.approx([HEIGHTS[31, 32]], abs=0.1)


def test_two_grids_without_a_code_are_not_one(tmp_path):
    """Both are called `unknown`. The site's is stretched, so it goes by the globe."""
    stretched, own = (f"+proj=tmerc +lon_0=27 +datum=WGS84 {rest}" for rest in ("+k=0.9", "+x_0=500050"))
    save(tmp_path / "dem.tif", crs=own, driver="AAIGrid")
    square = shapely.Point(WEST + 32.5 * CELL, NORTH - 31.5 * CELL).buffer(5, cap_style="square")
    geopandas.GeoSeries([square], crs=own).to_crs(stretched).to_file(tmp_path / "site.shp")
    found = printed(tmp_path, "print(ground.height({0, 0}));", "--site", "site.shp")
    assert found == pytest.approx([HEIGHTS[31, 32]], abs=0.1)
