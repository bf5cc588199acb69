"""Meshes, judged by formulas and by trimesh."""

import gc
import pickle

import numpy as np
import pytest
import trimesh
from tools import HOUSE, TOWER, refusal

import psm

ROW = """
param int n = 3; param double far = 0;
rules {
    row   :: T(far, 0, 0) I("box", {2 * n, 3, 1}) repeat("x", {2}) size(1, 2, 0.5) R(20deg, 30deg, 50deg) brick;
    brick :: appearance("color", "#ff8000") terminal;
}
"""


def solid(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.triangles, process=False)


def same_points(ours, theirs, tolerance):
    distances = np.linalg.norm(ours[:, None] - theirs[None], axis=2)
    return max(distances.min(axis=0).max(), distances.min(axis=1).max()) < tolerance


@pytest.mark.parametrize("count, copies", [(3, 1), (100, 100)])
@pytest.mark.parametrize("far", [0, 5e6])
def test_turned_bricks_are_where_the_obj_has_them(count, copies, far):
    model = psm.run(source=ROW, params={"n": count, "far": far})
    model.save("row.obj")
    corners = trimesh.load_mesh("row.obj").vertices
    [mesh], [upright] = model.meshes(), model.meshes(up="z")
    assert (mesh.name, mesh.count, mesh.color) == ("brick", count, pytest.approx((1, 128 / 255, 0, 1)))
    assert [len(one.translations) for one in mesh.copies] == [copies]
    assert (mesh.vertices.shape, mesh.triangles.shape) == ((8 * count, 3), (12 * count, 3))
    assert same_points(mesh.vertices, corners, 1e-4)
    assert same_points(upright.vertices, corners[:, [0, 2, 1]] * [1, -1, 1], 1e-4)
    for one in (mesh, upright):
        assert solid(one).is_watertight and solid(one).volume == pytest.approx(count, rel=1e-4)


def test_the_house_keeps_the_volume_of_each_label():
    house = psm.run(HOUSE)
    meshes = house.meshes()
    assert sum(len(mesh.copies) for mesh in meshes) < 100
    for row in (row for row in house.quantities["labels"] if row["kind"] == "solid"):
        own = [mesh for mesh in meshes if mesh.name == row["label"]]
        assert sum(mesh.count for mesh in own) == row["count"]
        assert sum(solid(mesh).volume for mesh in own) == pytest.approx(row["volume"], rel=2e-3), row["label"]


def test_many_copies_are_placed_batch_by_batch():
    [mesh] = psm.run(source='rules { a :: I("box", {20000, 1, 1}) repeat("x", {1}) b.; }').meshes()
    centres = mesh.vertices[mesh.triangles].reshape(20000, 36, 3)[:, :, 0].min(axis=1) + 0.5
    np.testing.assert_allclose(centres, np.arange(20000) - 9999.5)


def test_voids_and_colours_are_options():
    tower = psm.run(source=TOWER)
    assert [mesh.name for mesh in tower.meshes()] == ["slab"]
    slab, room = tower.meshes(voids=True)
    assert room.color[3] < 1 and solid(room).volume == pytest.approx(4 * 80 * 2.75)
    assert tower.meshes(color_by="use")[0].color != slab.color
    assert '`up` must be "y" or "z"' in refusal(tower.meshes, up="x")


def test_the_arrays_outlive_their_model_and_can_be_pickled():
    [mesh] = psm.run(source=ROW, params={"n": 100}).meshes()
    pickled, scales = pickle.dumps(mesh), mesh.copies[0].scales
    del mesh
    gc.collect()
    psm.run(HOUSE).meshes()
    assert scales.tolist() == [[1, 2, 0.5]] * 100 and not scales.flags.writeable
    assert solid(pickle.loads(pickled)).volume == pytest.approx(100, rel=1e-4)
