"""Judges the sun by pvlib, and the sky component and irradiation by Radiance. PSM names the binary."""

import json
import math
import os
import random
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pvlib
import pyproj
import pyradiance
import pytest
import trimesh

RADIANCE = Path(pyradiance.__file__).parent
NORTH = 25
# A street, a courtyard, a tower, a dome and a canopy.
TOWN = f"""
location(36.1deg, -79.95deg, north: {NORTH}deg);
rules {{
    all :: {{ T(0, 6, 12) I("box", {{60, 12, 8}}) mass., T(-5, 4.5, -10) R(0, 15deg, 0) I("box", {{30, 9, 8}}) mass.,
              T(32, 0, -14) I("rect", {{24, 24}}) extrude(10) inset(6) {{ border: mass., inside: nil }},
              T(-30, 17, -5) I("cylinder", {{5, 34}}) mass., T(10, 0, -32) I("sphere", {{9}}) mass.,
              T(12, 3.5, 6) I("rect", {{8, 4}}) canopy. }};
}}
Scene town = scene();
"""
PROBES = [
    # The place, the turn from south towards east, and the slope.
    ((0, 1.6, 7.9), 180, 90),
    ((12, 2.5, 7.9), 180, 90),
    ((20, 9, 7.9), 180, 90),
    ((-5, 2, -5.7), 15, 90),
    ((-5, 8, -5.7), 15, 90),
    ((0, 0.1, 0), 0, 0),
    ((32, 0.1, -14), 0, 0),
    ((32, 7, -19.9), 0, 90),
    ((26.1, 6, -14), 90, 90),
    ((-8, 9.5, -9), 0, 35),
    ((-20, 12.5, 12), -70, 20),
    ((-24.8, 10, -5), 90, 90),
    ((10, 2, -45), 0, 60),
    ((0, 50, 0), 0, 0),
    ((0, 50, 0), -90, 90),
]


def psm(folder, program, *arguments):
    (folder / "a.psm").write_text(program)
    command = [os.environ["PSM"], "run", "a.psm", "-q", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    return np.array([json.loads(line.replace("{", "[").replace("}", "]")) for line in done.stdout.splitlines()])


def radiance(folder, command):
    tools = {"PATH": f"{RADIANCE / 'bin'}:{os.environ['PATH']}", "RAYPATH": f".:{RADIANCE / 'lib'}"}
    return subprocess.run(command, shell=True, cwd=folder, env=tools, check=True, capture_output=True, text=True).stdout


def direction(time, latitude, longitude, north=0.0):
    sun = pvlib.solarposition.spa_python(pd.DatetimeIndex(time), latitude, longitude)
    bearing, height = np.radians(sun.azimuth.values - north), np.radians(sun.elevation.values)
    return np.c_[np.sin(bearing) * np.cos(height), np.sin(height), -np.cos(bearing) * np.cos(height)]


def degrees_between(first, second):
    return np.degrees(np.linalg.norm(first - second, axis=-1))


def test_the_sun_stands_where_pvlib_has_it_by_the_clock_and_in_solar_time(tmp_path):
    draw, lines, expected = random.Random(0), [], []
    for _ in range(150):
        latitude, longitude, north = draw.uniform(-89, 89), draw.uniform(-180, 180), draw.uniform(-180, 180)
        local = pd.Timestamp(draw.randint(1950, 2100), 1, 1) + pd.Timedelta(minutes=draw.randrange(365 * 1440))
        offset = draw.randint(-24, 28) / 2
        lines.append(f"location({latitude}deg, {longitude}deg, north: {north}deg);")
        lines.append(f'print(sunDirection("{local:%Y-%m-%d %H:%M}", utcOffset: {offset}));')
        lines.append(f'print(sunDirection("{local:%Y-%m-%d %H:%M}"));')
        mean = (local - pd.Timedelta(hours=longitude / 15)).tz_localize("UTC")
        lead = pvlib.solarposition.spa_python(pd.DatetimeIndex([mean]), 0, 0).equation_of_time.iloc[0]
        times = [(local - pd.Timedelta(hours=offset)).tz_localize("UTC"), mean - pd.Timedelta(minutes=lead)]
        expected.extend(direction(times, latitude, longitude, north))
    assert degrees_between(psm(tmp_path, "\n".join(lines)), np.array(expected)).max() < 0.02


@pytest.mark.parametrize(
    ("code", "longitude", "latitude"),
    [(3067, 21.0, 63.0), (27700, -5.7, 50.1), (2263, -73.98, 40.72), (32756, 150.2, -33.9), (3857, 13.4, 52.5)],
)
def test_a_site_file_gives_the_place_and_true_north(tmp_path, code, longitude, latitude):
    east, north = pyproj.Transformer.from_crs(4326, code, always_xy=True).transform(longitude, latitude)
    ring = [[east + x, north + y] for x, y in [(-9, -9), (9, -9), (9, 9), (-9, 9), (-9, -9)]]
    site = {"type": "Polygon", "coordinates": [ring], "crs": {"type": "name", "properties": {"name": f"EPSG:{code}"}}}
    (tmp_path / "site.geojson").write_text(json.dumps(site))
    found = psm(tmp_path, 'print(sunDirection("05-01 10:00", utcOffset: 0));', "--site", "site.geojson")
    turn = pyproj.Proj(code).get_factors(longitude, latitude).meridian_convergence
    assert degrees_between(found, direction([pd.Timestamp("2025-05-01 10:00Z")], latitude, longitude, turn)) < 0.02


def measured(folder, question):
    """What psm gives for each probe. It leaves the town and the probes there for Radiance, whose z is up."""
    lines, sensors = [], []
    for (x, y, z), turn, slope in PROBES:
        probe = f'shape {{ T({x}, {y}, {z}) R(0, {turn}deg, 0) R({slope}deg, 0, 0) I("rect", {{0.1, 0.1}}) }}'
        lines.append(f"print({question.format(probe)});")
        lean = math.sin(math.radians(slope))
        normal = (
            lean * math.sin(math.radians(turn)),
            -lean * math.cos(math.radians(turn)),
            math.cos(math.radians(slope)),
        )
        sensors.append((x, -z, y, *normal))
    found = psm(folder, TOWN + "\n".join(lines), "-o", "town.obj")
    triangles = trimesh.load(folder / "town.obj", force="mesh", process=False).triangles[:, :, [0, 2, 1]] * [1, -1, 1]
    polygons = [f"black polygon p 0 0 9 {' '.join(map(str, corners.flat))}" for corners in triangles]
    (folder / "town.rad").write_text("\n".join(["void plastic black 0 0 5 0 0 0 0 0", *polygons, ""]))
    np.savetxt(folder / "sensors.txt", sensors)
    return found


def test_the_sky_component_is_within_2_per_cent_of_radiance(tmp_path):
    found = measured(tmp_path, "town.skyComponent({})")
    # The sky of gensky fades into the ground near the horizon, and so gives a free wall 0.386.
    (tmp_path / "cie.cal").write_text("overcast = (1 + 2 * Dz) * 3 / (7 * PI);\n")
    sky = "void brightfunc cie 2 overcast cie.cal 0 0 cie glow dome 0 0 4 1 1 1 0 dome source sky 0 0 4 0 0 1 180\n"
    (tmp_path / "sky.rad").write_text(sky)
    trace = "oconv sky.rad town.rad > a.oct && rtrace -h -I -ab 1 -aa 0 -ad 65536 -as 0 -lw 1e-7 a.oct < sensors.txt"
    expected = np.loadtxt(radiance(tmp_path, trace).splitlines())[:, 0]
    print(found, expected, np.abs(found / expected - 1).max())
    assert expected.min() < 0.1
    assert found == pytest.approx(expected, rel=0.02)


def test_irradiation_is_within_2_per_cent_of_radiance(tmp_path):
    # A measured year at Greensboro, North Carolina, which comes with pvlib.
    year, station = pvlib.iotools.read_tmy3(Path(pvlib.__file__).parent / "data/723170TYA.CSV", coerce_year=2025)
    place = f"{station['latitude']},{station['longitude']},{station['TZ']}"
    middles = pd.date_range("2025-01-01 00:30", periods=8760, freq="h", tz=year.index.tz)
    hours = list(zip(middles, year.dni, year.dhi, strict=True))
    rows = [f"2025,{t.month},{t.day},{t.hour + 1},60,?,0,0,0,0,0,0,0,0,{dni},{dhi},0" for t, dni, dhi in hours]
    (tmp_path / "year.epw").write_text("\n".join([f"LOCATION,Greensboro,NC,USA,TMY3,723170,{place},273", *rows]))
    found = measured(tmp_path, 'town.irradiation({}, weather("year.epw"))')

    # Radiance spreads each hour's diffuse light over its own sky of 2,305 patches.
    header = (
        f"place x\nlatitude {station['latitude']}\nlongitude {-station['longitude']}\ntime_zone {-15 * station['TZ']}"
    )
    rows = [f"{t.month} {t.day} {t.hour + 0.5} {dni} {dhi}" for t, dni, dhi in hours]
    (tmp_path / "year.wea").write_text("\n".join([header, "site_elevation 0\nweather_data_file_units 1", *rows, ""]))
    sky = radiance(tmp_path, f"gendaymtx -h -s -A -O1 -m 4 -c 1 1 1 -g 0 0 0 -r {NORTH} year.wea")
    (tmp_path / "sky.rad").write_text(
        "#@rfluxmtx h=r4 u=+Y\nvoid glow dome 0 0 4 1 1 1 0 dome source sky 0 0 4 0 0 1 180\n"
    )
    shares = radiance(tmp_path, "rfluxmtx -h -faa -I+ -ab 1 -ad 65536 -lw 1e-7 - sky.rad town.rad < sensors.txt")
    diffuse = np.loadtxt(shares.splitlines())[:, ::3] @ np.loadtxt(sky.splitlines())[1:, 0] * 8.76

    # It traces a ray to each hour's sun too.
    suns, direct = direction(middles, station["latitude"], station["longitude"], NORTH)[:, [0, 2, 1]] * [1, -1, 1], []
    radiance(tmp_path, "oconv town.rad > town.oct")
    for sensor in np.loadtxt(tmp_path / "sensors.txt"):
        lit = np.flatnonzero((suns[:, 2] > 0) & (suns @ sensor[3:] > 0))
        np.savetxt(tmp_path / "rays.txt", np.c_[np.tile(sensor[:3], (len(lit), 1)), suns[lit]])
        lit = lit[np.loadtxt(radiance(tmp_path, "rtrace -h -oL town.oct < rays.txt").splitlines()) > 1e9]
        direct.append(year.dni.values[lit] @ (suns[lit] @ sensor[3:]) / 1000)
    print(found, diffuse + direct, np.abs(found / (diffuse + direct) - 1).max())
    assert found == pytest.approx(diffuse + direct, rel=0.02)
