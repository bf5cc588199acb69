"""Gives psm one triangle in many coordinate systems, and judges it by pyproj. PSM names the binary."""

import json
import math
import os
import subprocess

import ezdxf
import ifcopenshell
import pyproj
import pytest
import shapely

GROUND = pyproj.Geod(ellps="WGS84")
MEASURE = """rules { lot :: plot.; }
double[] c = myShape.centroid();
print(myShape.area(), c[0] - myShape.x, myShape.z - c[2]);
"""

ANGLES = {
    "shifted datum": (4277, -1.5, 53.8),
    "shift by region": (4230, -3.7, 40.4),
    "withdrawn shifts beside the right one": (4149, 8.5, 47.4),
    "shifts to other datums beside the right one": (5451, -87.4, 12.9),
    "shift to ETRS89 only": (5681, 10.4, 51.2),
    "NAD27": (4267, -95.4, 29.8),
    "grads from Paris": (4807, 4.8, 45.8),
    "from Ferro": (4805, 16.4, 48.2),
    "from Bogota": (4802, -74.1, 4.6),
    "shift recorded from WGS 84": (6990, 35.2, 31.8),
}
DISTORTED = {
    "Web Mercator": (3857, 13.4, 52.5),
    "World Mercator": (3395, 151.2, -33.9),
    "plate carree": (4087, 13.4, 52.5),
    "equal area": (6933, 13.4, 52.5),
    "Equal Earth": (8857, -74.0, 40.7),
    "continental cone": (3034, 13.4, 52.5),
    "far from its zone": (32631, 20.0, 40.0),
    "west and south": (2053, 28.0, -26.2),
    "west and south in German metres": (29377, 17.1, -22.6),
    "Krovak": (5513, 14.4, 50.1),
    "Krovak from Ferro": (2065, 14.4, 50.1),
    "north polar": (3413, -20.0, 70.5),
    "south polar": (3031, 166.7, -77.8),
    "across the antimeridian": (3832, 179.9995, -16.8),
}
TRUE = {
    "survey feet": (2263, -74.0, 40.7),
    "recent survey feet": (9748, -86.3, 32.4),
    "Clarke's links": (30200, -61.5, 10.6),
    "northing first": (31468, 11.6, 48.1),
    "Krovak east and north": (5514, 14.4, 50.1),
    "from Paris": (27572, 2.3, 46.9),
    "New Zealand": (27200, 174.8, -41.3),
    "compound": (7415, 4.9, 52.4),
}


def cases(*tables):
    return pytest.mark.parametrize(
        ("code", "longitude", "latitude"),
        [pytest.param(*row, id=name) for table in tables for name, row in table.items()],
    )


def triangle(longitude, latitude, code):
    """Its right angle is at this place, and its legs run 100 m to the east and north."""
    corners = [GROUND.fwd(longitude, latitude, *leg)[:2] for leg in [(0, 0), (90, 100), (0, 100)]]
    return shapely.Polygon(pyproj.Transformer.from_crs(4326, code, always_xy=True).itransform(corners))


def save(path, code, *polygons):
    features = [{"type": "Feature", "geometry": polygon.__geo_interface__} for polygon in polygons]
    crs = {"type": "name", "properties": {"name": f"urn:ogc:def:crs:EPSG::{code}"}}
    path.write_text(json.dumps({"type": "FeatureCollection", "crs": crs, "features": features}))


def run(folder, source, *arguments, warning=None):
    """Gives the numbers that it prints."""
    (folder / "a.psm").write_text(source)
    command = [os.environ["PSM"], "run", "a.psm", "--quiet", "--site", "site.geojson", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=True)
    assert warning in done.stderr if warning else not done.stderr
    return [float(word) for word in done.stdout.split()]


def drawn(path):
    drawing = ezdxf.readfile(path)
    return drawing, [shapely.Polygon(line.get_points("xy")) for line in drawing.modelspace().query("LWPOLYLINE")]


@cases(ANGLES, DISTORTED)
def test_it_comes_in_true_metres_with_north_up_and_goes_back(tmp_path, code, longitude, latitude):
    given = triangle(longitude, latitude, code)
    save(tmp_path / "site.geojson", code, given)
    measures = run(tmp_path, MEASURE, "-o", "a.geojson", "-o", "a.ifc", "-o", "a.dxf")
    assert measures == pytest.approx([5000, -100 / 6, -100 / 6], 2e-4)

    (back,) = shapely.from_geojson((tmp_path / "a.geojson").read_text()).geoms
    assert back.exterior.is_ccw
    assert back.hausdorff_distance(given) < 1e-8 * math.sqrt(given.area) + 1e-11

    model = ifcopenshell.open(tmp_path / "a.ifc")
    (placing,) = model.by_type("IfcMapConversion")
    on_zone = triangle(longitude, latitude, placing.TargetCRS.Name)
    origin = shapely.Point(placing.Eastings, placing.Northings)
    _, east, north = on_zone.exterior.coords[:3]
    assert origin.distance(shapely.LineString([east, north]).centroid) < 1.5

    drawing, (outline,) = drawn(tmp_path / "a.dxf")
    assert drawing.units == 6 or code == 29377
    if pyproj.CRS(code).is_geographic:
        assert drawing.header.custom_vars.get("Coordinate system") == placing.TargetCRS.Name
        assert outline.hausdorff_distance(on_zone) < 1.5
        assert outline.area == pytest.approx(on_zone.area, 5e-5)
        assert not drawing.audit().has_errors
    else:
        assert outline.hausdorff_distance(given) < 1e-5


@cases(TRUE)
def test_a_true_grid_keeps_its_own_lengths(tmp_path, code, longitude, latitude):
    given = triangle(longitude, latitude, code)
    save(tmp_path / "site.geojson", code, given)
    unit = pyproj.CRS(code).axis_info[0].unit_conversion_factor
    assert run(tmp_path, MEASURE)[0] == pytest.approx(given.area * unit**2, 1e-8)


@cases(ANGLES, DISTORTED, TRUE)
def test_it_lies_on_the_same_triangle_in_wgs_84(tmp_path, code, longitude, latitude):
    save(
        tmp_path / "site.geojson",
        4326,
        shapely.box(longitude - 1e-4, latitude - 1e-4, longitude + 1e-4, latitude + 1e-4),
    )
    save(tmp_path / "other.geojson", code, triangle(longitude, latitude, code))
    centre = run(tmp_path, 'double[] c = load("other.geojson")[0].centroid(); print(c[0], -c[2]);')
    assert math.dist(centre, (100 / 3, 100 / 3)) < 1.5


def test_a_drawing_is_taken_to_be_on_the_distorted_grid_of_the_site(tmp_path):
    given = triangle(28.0, -26.2, 2053)
    save(tmp_path / "site.geojson", 2053, given)
    drawing = ezdxf.new(units=4)
    drawing.modelspace().add_lwpolyline([(1000 * x, 1000 * y) for x, y in given.exterior.coords])
    drawing.saveas(tmp_path / "other.dxf")
    assert run(tmp_path, 'print(myShape.intersect(load("other.dxf")).area());') == pytest.approx([5000], 1e-4)


def test_a_datum_without_a_shift_is_named(tmp_path):
    save(tmp_path / "site.geojson", 4600, triangle(-63.07, 18.22, 4600))
    assert run(tmp_path, MEASURE, warning="no shift from EPSG:4600")[0] == pytest.approx(5000, 1e-3)


def test_sites_far_apart_share_a_zone_or_lie_side_by_side_in_metres(tmp_path):
    for places, zone in [([(13.4, 52.5), (14.4, 50.1)], "EPSG:32633"), ([(13.4, 52.5), (-74.0, 40.7)], None)]:
        save(tmp_path / "site.geojson", 4326, *[triangle(*place, 4326) for place in places])
        run(tmp_path, MEASURE, "-o", "a.dxf", warning="side by side")
        drawing, outlines = drawn(tmp_path / "a.dxf")
        assert (drawing.units, drawing.header.custom_vars.get("Coordinate system")) == (6, zone)
        for outline, place in zip(outlines, places, strict=True):
            assert outline.hausdorff_distance(triangle(*place, zone)) < 1e-3 if zone else round(outline.area) == 5000


@pytest.mark.parametrize("code", [4326, 4720, 3857, 3395])
def test_a_site_on_the_antimeridian_is_cut_at_the_edge_of_its_map(tmp_path, code):
    given = triangle(179.9997, -16.8, code)
    save(tmp_path / "site.geojson", code, given)
    assert run(tmp_path, MEASURE, "-o", "a.geojson")[0] == pytest.approx(5000, 2e-4)
    (back,) = shapely.from_geojson((tmp_path / "a.geojson").read_text()).geoms
    assert len(back.geoms) == 2
    assert back.area == pytest.approx(triangle(179, -16.8, code).area, 1e-3)
