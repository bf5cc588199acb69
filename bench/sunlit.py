#!/usr/bin/env python3
"""Prints the number of the rays of sunlit.psm, and Embree's CPU seconds for them: sunlit.py MASSES.obj TILES.csv"""

import csv
import math
import sys
import time

import numpy as np
import trimesh
from embreex import mesh_construction, rtcore_scene

LATITUDE, DECLINATION, MINUTES = math.radians(40.7), math.radians(0.5), 5


def suns() -> list[list[float]]:
    """Towards the sun in the middle of each step, while it is up."""
    found = []
    for step in range(24 * 60 // MINUTES):
        hour_angle = math.tau * (step + 0.5) * MINUTES / (24 * 60) - math.pi
        meridian, pole = math.cos(DECLINATION) * math.cos(hour_angle), math.sin(DECLINATION)
        up = math.cos(LATITUDE) * meridian + math.sin(LATITUDE) * pole
        south = math.sin(LATITUDE) * meridian - math.cos(LATITUDE) * pole
        found += [[-math.cos(DECLINATION) * math.sin(hour_angle), up, south]] * (up > 0)
    return found


def main(masses: str, tiles: str) -> None:
    mesh, scene = trimesh.load_mesh(masses, process=False), rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(scene, mesh.vertices.astype("f4"), mesh.faces.astype("i4"))
    with open(tiles, encoding="utf-8") as table:
        rows = np.array(
            [[float(row[key]) for key in ("x", "y", "z", "nx", "nz", "sun")] for row in csv.DictReader(table)]
        )
    normals = np.insert(rows[:, 3:5], 1, 0, axis=1)
    points = (rows[:, :3] + normals / 1000).astype("f4")
    hours, rays, seconds = np.zeros(len(rows)), 0, 0.0
    for sun in np.array(suns(), dtype="f4"):
        facing = np.flatnonzero(normals @ sun > 0)
        starts, directions = points[facing], np.tile(sun, (len(facing), 1))
        began = time.process_time()
        hits = scene.run(starts, directions, query="OCCLUDED")
        seconds, rays = seconds + time.process_time() - began, rays + len(facing)
        hours[facing[hits == -1]] += MINUTES / 60
    if np.abs(hours - rows[:, 5]).mean() > 0.05:
        sys.exit("Embree finds other hours of sun than psm, so the two do not do the same job")
    print(rays, seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
