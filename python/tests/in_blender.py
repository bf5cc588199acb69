"""Drives the Blender script without a window. It needs the `bpy` wheel, and so is no test for pytest to collect."""

import math
import runpy
import tempfile
from pathlib import Path

import bpy

import psm

# It only exists once bpy is imported.
import bmesh  # isort: skip

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def built():
    """The volume of all, by Blender's own measure, and how far it reaches along x, y and z."""
    whole = bmesh.new()
    for part in bpy.data.collections["psm"].objects:
        assert not part.data.validate(), part.name
        whole.from_mesh(part.data)
    along = list(zip(*(vertex.co for vertex in whole.verts)))
    return whole.calc_volume(signed=True), [max(one) - min(one) for one in along]


def assert_shows_house(**params):
    quantities = psm.run(EXAMPLES / "house.psm", params=params).quantities
    x, y, z = (high - low for low, high in zip(quantities["bounds"]["min"], quantities["bounds"]["max"]))
    volume, reach = built()
    for ours, theirs in zip([volume, *reach], [quantities["solids"]["volume"], x, z, y]):
        assert math.isclose(ours, theirs, rel_tol=1e-3), (params, ours, theirs)


runpy.run_path(str(EXAMPLES / "python/blender.py"))
scene = bpy.context.scene
scene.psm_file = str(EXAMPLES / "house.psm")
assert_shows_house()
scene.psm.width = 11
assert_shows_house(width=11)
scene.psm.pitch = math.radians(80)
assert_shows_house(width=11, pitch="55deg")
assert len(bpy.data.meshes) == len(bpy.data.collections["psm"].objects) + 1, "only the start-up cube is left over"

with tempfile.TemporaryDirectory() as folder:
    tower = Path(folder, "tower.psm")
    tower.write_text("""
        param int floors = 4 range(1, 9); param boolean wide = false; param String use = "a" options("a", "b");
        rules { tower :: I("box", {wide ? 2 : 1, 3 * floors, use == "a" ? 1 : 5}) terminal; }""")
    scene.psm_file = str(tower)
    scene.psm.floors, scene.psm.wide, scene.psm.use = 2, True, "b"
    assert built() == (60, [2, 5, 6]), built()
print("the Blender script rebuilds the model when an input changes")
