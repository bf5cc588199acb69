"""What the tests of the outputs for maps share: site files, and a run of the binary that PSM names."""

import json
import os
import subprocess

import pyproj
import shapely

GRID = 3879
EAST, NORTH = 25_496_000, 6_673_000
BLOCK = "rules { lot :: extrude(9) block.; }"
# No turn or mirror maps it on to itself.
OUTLINE = [(0, 0), (40, 0), (40, 10), (15, 25), (0, 20)]


def box(west, south, east, north):
    return shapely.box(EAST + west, NORTH + south, EAST + east, NORTH + north)


def outline_at(longitude, latitude, code):
    """OUTLINE in metres on the ground, in the coordinates of a system."""
    ground = f"+proj=aeqd +lon_0={longitude} +lat_0={latitude} +datum=WGS84"
    return shapely.Polygon(pyproj.Transformer.from_crs(ground, code, always_xy=True).itransform(OUTLINE))


def save_sites(folder, *sites, code=GRID):
    """Each site is a polygon and its attributes."""
    features = [{"type": "Feature", "geometry": one.__geo_interface__, "properties": own} for one, own in sites]
    system = {"type": "name", "properties": {"name": f"urn:ogc:def:crs:EPSG::{code}"}}
    (folder / "sites.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "crs": system, "features": features})
    )


def attempt(folder, program, *arguments, site="sites.geojson"):
    (folder / "a.psm").write_text(program, encoding="utf-8")
    command = [os.environ["PSM"], "run", "a.psm", "-q", *(["--site", site] if site else []), *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=60)


def run(folder, program, *arguments, site="sites.geojson"):
    done = attempt(folder, program, *arguments, site=site)
    assert done.returncode == 0, done.stderr
    return done
