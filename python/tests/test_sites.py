"""Sites from geopandas and shapely, and the way back."""

import datetime
import json
from decimal import Decimal

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from tools import BLOCKS, refusal

import psm

EAST, NORTH = 500_000, 5_400_000
PLOTS = [shapely.box(EAST, NORTH, EAST + 20, NORTH + 10), shapely.box(EAST + 30, NORTH, EAST + 40, NORTH + 10)]
OWN_GRID = "+proj=tmerc +lat_0=48 +lon_0=9.1 +k=1 +x_0=1000 +y_0=2000 +ellps=GRS80 +units=m"
BOW_TIE = shapely.Polygon([(0, 0), (10, 10), (10, 0), (0, 10)])


def plots(**columns):
    return gpd.GeoDataFrame(columns, geometry=PLOTS, crs=25832)


def volumes(site, **options):
    return list(psm.run(source=BLOCKS, site=site, **options).terminals()["volume"])


@pytest.mark.parametrize("crs", [25832, 4326, 3857, OWN_GRID])
def test_a_frame_comes_back_where_it_was(crs):
    site = plots(height=[6, 9]).to_crs(crs)
    plan = psm.run(source=BLOCKS, site=site).geodataframe()
    assert plan.crs == site.crs
    # A UTM grid is 0.04% short of the ground.
    assert list(plan["volume"]) == pytest.approx([1200, 900], rel=1e-3)
    assert plan.to_crs(25832).hausdorff_distance(plots()).max() < 1e-4


@pytest.mark.parametrize(
    "name, crs", [("a.gpkg", 25832), ("a.gpkg", 4326), ("a.shp", 3857), ("a.shp", OWN_GRID), ("a.kml", 4326)]
)
def test_so_does_a_file(name, crs):
    plots().to_crs(crs).to_file(name, driver="KML" if name == "a.kml" else None)
    plan = psm.run(source=BLOCKS, site=name).geodataframe()
    assert plan.to_crs(25832).hausdorff_distance(plots()).max() < 1e-4


def test_a_layer_and_a_feature():
    plots(id=["a", "b"]).to_file("city.gpkg", layer="plots")
    plots(id=["c", "d"], height=[1, 2]).to_file("city.gpkg", layer="parks")
    assert volumes("city.gpkg", layer="parks") == [200, 200]
    assert volumes("city.gpkg", layer=["plots", "parks"], feature="b") == [1000]


def test_shapely_is_in_metres_unless_it_is_said_not_to_be():
    yard = shapely.box(0, 0, 4, 3).difference(shapely.box(1, 1, 2, 2))
    plan = psm.run(source=BLOCKS, site=yard).geodataframe()
    assert plan.crs is None and plan.geometry[0].equals(yard) and list(plan["volume"]) == [110]
    for site in (PLOTS, np.array(PLOTS), iter(PLOTS), shapely.MultiPolygon(PLOTS), gpd.GeoSeries(PLOTS)):
        assert volumes(site) == [2000, 1000]
    assert volumes(yard, site_units="ft") == pytest.approx([110 * 0.3048**2])
    degrees = plots().to_crs(4326)
    assert volumes(list(degrees.geometry), crs=degrees.crs) == pytest.approx([2000, 1000], rel=1e-3)
    assert psm.run(source=BLOCKS, site=PLOTS, crs=25832).geodataframe().crs == 25832


def test_a_dict_is_geojson():
    assert volumes(json.loads(plots(height=[1, 2]).to_json())) == [200, 200]
    assert volumes(json.loads(plots().to_json(to_wgs84=True))) == pytest.approx([2000, 1000], rel=1e-3)


def test_columns_become_attributes():
    site = plots(
        height=[np.nan, 3],
        floors=pd.array([2, None], dtype="Int64"),
        share=np.array([0.5, np.inf], dtype="float32"),
        listed=np.array([True, False]),
        built=pd.to_datetime(["2025-03-21", None]),
        seen=[datetime.datetime(2025, 3, 21, 9, 30), datetime.date(2024, 1, 2)],
        use=pd.Categorical(["café", None]),
        price=[Decimal("1.5"), 10**400],
        code=[2**60, 7],
        steps=[np.array([1, 2]), [np.int8(3)]],
        roof=[{"pitch": np.float64(30)}, pd.NA],
    )
    site["centre"] = site.centroid
    first, second = (row.dropna().to_dict() for _, row in psm.run(source=BLOCKS, site=site).geodataframe().iterrows())
    own = ["geometry", "label", "kind", "path", "base", "height", "volume"]
    assert [row["height"] for row in (first, second)] == [10, 3]
    assert {name: value for name, value in first.items() if name not in own} == {
        **{"id": 0, "floors": 2, "share": 0.5, "listed": True, "built": "2025-03-21", "seen": "2025-03-21T09:30:00"},
        **{"use": "café", "price": 1.5, "code": str(2**60), "steps": [1, 2], "roof.pitch": 30},
    }
    rest = {"id": 1, "height.2": 3, "listed": False, "seen": "2024-01-02", "code": 7, "steps": [3]}
    assert {name: value for name, value in second.items() if name not in own} == rest


def test_the_index_gives_the_ids_unless_a_column_does():
    def ids(site):
        return list(psm.run(source=BLOCKS, site=site).terminals()["id"])

    assert ids(plots().iloc[1:]) == [1]
    assert ids(plots(id=["a", "b"])) == ["a", "b"]
    assert ids(plots(plot=["a", "b"]).set_index("plot").geometry) == ["a", "b"]
    assert ids(plots(block=["a", "a"], plot=[1, 2]).set_index(["block", "plot"])) == ["a-1", "a-2"]
    assert volumes(plots(height=[1, 5]).set_index("height"), feature=5) == [500]


def test_a_site_that_fails_stops_the_run_unless_it_may_be_skipped():
    site = [shapely.box(20, 0, 22, 1), BOW_TIE]
    assert "crosses itself" in refusal(volumes, site)
    with pytest.warns(psm.Warning, match="crosses itself"):
        assert volumes(site, skip_failed_sites=True) == [20]
    assert "crosses itself" in refusal(volumes, BOW_TIE, skip_failed_sites=True)


@pytest.mark.parametrize(
    "site, advice",
    [
        (3, "`site` must be a path, a GeoDataFrame"),
        (pd.DataFrame({"a": [1]}), "`site` must be a path, a GeoDataFrame"),
        ({"a": 1}, "`site` must be a path, a GeoDataFrame"),
        ([(0, 0), (1, 0), (1, 1)], "each member of `site` must be a shapely polygon"),
        ([], "`site` is empty"),
        (plots().iloc[:0], "`site` is empty"),
        (gpd.GeoDataFrame({"a": [1]}), "choose one with set_geometry"),
        (gpd.GeoSeries([None]), "it holds no polygon"),
        (shapely.Point(0, 0), "it holds no polygon, only 1 × Point"),
        (shapely.Polygon([(0, 0), (1, np.inf), (1, 1)]), "its coordinates must be finite numbers"),
        (shapely.box(0, 0, 1e300, 1e300), "too far out"),
        ("missing.gpkg", "cannot find the file"),
    ],
)
def test_an_unusable_site_is_explained(site, advice):
    assert advice in refusal(volumes, site)


def test_degrees_without_a_system_are_warned_of():
    plot = shapely.box(13.4, 52.5, 13.4003, 52.5002)
    for site in (plot, gpd.GeoSeries([plot]), gpd.GeoDataFrame(geometry=[plot])):
        with pytest.warns(psm.Warning, match="crs=4326"):
            psm.run(source=BLOCKS, site=site)
