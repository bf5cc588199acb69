"""Reads texture coordinates and pictures back with trimesh, and compares them with formulas. PSM names the binary."""

import os
import subprocess

import numpy
import pytest
import trimesh
from PIL import Image

CELLS = 8
OUTPUTS = {"a.glb": [], "a.gltf": ["--merge", "look"], "a.obj": [], "merged.obj": ["--merge", "element"]}
every_output = pytest.mark.parametrize("output", OUTPUTS)


def colour(u, v):
    """That of the chart at these shares of its width and height, from the lower left. It repeats."""
    return [32 * int(u % 1 * CELLS), 32 * int(v % 1 * CELLS), 200]


def chart():
    rows = [[colour((x + 0.5) / 64, (y + 0.5) / 64) for x in range(64)] for y in reversed(range(64))]
    return Image.fromarray(numpy.array(rows, dtype=numpy.uint8))


def run(folder, chain, output):
    """Gives the meshes of the output, each in its place."""
    chart().save(folder / "chart.png")
    (folder / "main.psm").write_text(f'rules {{ all :: appearance("texture", "chart.png") {chain}; }}')
    subprocess.run([os.environ["PSM"], "run", "main.psm", "-q", "-o", output, *OUTPUTS[output]], cwd=folder, check=True)
    return trimesh.load_scene(folder / output, process=False).dump()


def picture_of(mesh):
    material = mesh.visual.material
    return material.baseColorTexture if hasattr(material, "baseColorTexture") else material.image


def assert_shows(meshes, expected):
    """`expected` gives the place in the chart for a point and its face's normal, or None."""
    draw, checked = numpy.random.default_rng(0), 0
    for mesh in (mesh for mesh in meshes if picture_of(mesh) is not None):
        pixels = numpy.array(picture_of(mesh).convert("RGB"))
        for corners, normal in zip(mesh.faces, mesh.face_normals, strict=True):
            for weights in draw.dirichlet([1, 1, 1], 8):
                place = expected(weights @ mesh.vertices[corners], normal.round(4))
                if place is None or any(abs(part * CELLS - round(part * CELLS)) < 0.02 for part in place):
                    continue
                u, v = weights @ mesh.visual.uv[corners] % 1
                assert list(pixels[int((1 - v) * len(pixels)), int(u * len(pixels[0]))]) == colour(*place)
                checked += 1
    assert checked > 50


def from_outside(point, normal):
    """How far right and up a point is, to one who looks at an upright or a level face."""
    right = [1, 0, 0] if abs(normal[1]) == 1 else numpy.cross([0, 1, 0], normal)
    return numpy.array([point @ right, point @ numpy.cross(normal, right)])


@every_output
@pytest.mark.parametrize("mirror", ["", "S(-1, 1, 1)", "S(1, -1, 1)"])
@pytest.mark.parametrize("ending", ["a.", 'comp("f") { all: a. }'])
def test_a_projection_runs_across_pieces_and_folds_round_their_edges(tmp_path, output, mirror, ending):
    pieces = 'repeat("x", {25%}) repeat("y", {50%})'
    chain = f'T(12, 1.5, -0.5) I("box", {{4, 3, 1}}) {mirror} project(1.7, 1.1, offset: {{0.2, 0.3}}) {pieces} {ending}'

    def expected(point, normal):
        x, y, depth = point[0] - 10, point[1], -point[2]
        u, v = (4 - x, y) if normal[2] == -1 else (x + normal[0] * depth, y + normal[1] * depth)
        return (u - 0.2) / 1.7, (v - 0.3) / 1.1

    assert_shows(run(tmp_path, chain, output), expected)


@every_output
@pytest.mark.parametrize("mirror", ["", "S(-1, 1, 1)", "S(1, -1, 1)"])
@pytest.mark.parametrize("ending", ["a.", 'comp("f") { all: a. }'])
def test_a_tile_is_fitted_to_each_side(tmp_path, output, mirror, ending):
    size = numpy.array([4, 3, 1])
    meshes = run(tmp_path, f'I("box", {{4, 3, 1}}) {mirror} project("fit", tile: {{1, 2, 2, 4}}) {ending}', output)
    assert_shows(meshes, lambda point, normal: (from_outside(point / size, normal) + 0.5 + [1, 2]) / [2, 4])


@every_output
def test_a_picture_goes_round_a_ring_unmirrored_inside_and_out(tmp_path, output):
    def expected(point, normal):
        turns = numpy.arctan2(point[0], point[2]) / (2 * numpy.pi)
        return None if normal[1] else (0.5 + turns * numpy.sign(normal @ point), point[1] / 3 + 0.5)

    chain = 'I("cylinder", {2, 3}) split("r", {~1, ~1}) { nil, project("fit") a. }'
    assert_shows(run(tmp_path, chain, output), expected)


@every_output
@pytest.mark.parametrize("source", ["crate.obj", "crate.glb"])
def test_a_model_keeps_its_coordinates_and_materials_wherever_it_is_put(tmp_path, output, source):
    slant = numpy.array([[0.31, 0.07], [0.05, 0.43], [0.23, 0.19]])
    body, lid = (
        trimesh.creation.box(bounds=[[0, 0, 0], [1, 1, 2]]),
        trimesh.creation.box(bounds=[[0, 1.5, 0], [1, 2, 2]]),
    )
    look = trimesh.visual.material.SimpleMaterial
    body.visual = trimesh.visual.TextureVisuals(uv=body.vertices @ slant, material=look(chart(), diffuse=[255] * 4))
    lid.visual = trimesh.visual.TextureVisuals(material=look(diffuse=[255, 0, 0, 255], name="lacquer"))
    trimesh.Scene([body, lid]).export(tmp_path / source)
    load = f'size(1, 2, 2) loadModel("{source}", looks: true)'
    meshes = run(
        tmp_path, f"{load} {{ a., T(20, 0, 0) R(0, 90deg, 0) S(3, 2, 1) b., T(40, 0, 0) S(-2, 1, 1) c. }}", output
    )

    def expected(point, _):
        x, y, z = point
        own = [x, y, z] if x < 10 else [-z / 3, y / 2, x - 20] if x < 30 else [(40 - x) / 2, y, z]
        return (numpy.array(own) + [0.5, 1, 1]) @ slant

    assert_shows(meshes, expected)
    lids = [mesh for mesh in meshes if picture_of(mesh) is None]
    assert {tuple(mesh.visual.material.main_color[:3]) for mesh in lids} == {(255, 0, 0)}
    # Each lid is a cubic metre before it is scaled, and is right side out.
    assert sum(mesh.volume for mesh in lids) == pytest.approx(1 + 6 + 2, rel=1e-5)


def test_maps_are_in_the_channels_where_gltf_and_mtl_want_them(tmp_path):
    stencil = numpy.tri(64, dtype=numpy.uint8) * 255
    Image.fromarray(stencil).save(tmp_path / "stencil.png")
    Image.new("L", (4, 4), 77).save(tmp_path / "grey.png")
    Image.new("RGB", (4, 4), (120, 140, 250)).save(tmp_path / "normals.png")
    maps = 'appearance("opacitymap", "stencil.png", "roughnessmap", "grey.png", "normalmap", "normals.png")'
    meshes = run(
        tmp_path, f'{maps} project("fit") {{ a., T(2, 0, 0) appearance("opacitymap", "grey.png") b. }}', "a.glb"
    )
    cut, faded = (mesh.visual.material for mesh in sorted(meshes, key=lambda mesh: mesh.centroid[0]))
    assert (cut.alphaMode, faded.alphaMode, cut.roughnessFactor) == ("MASK", "BLEND", 1)
    assert (numpy.array(cut.baseColorTexture) == numpy.dstack([chart(), stencil])).all()
    assert (numpy.array(faded.baseColorTexture)[..., 3] == 77).all()
    assert cut.metallicRoughnessTexture.getpixel((0, 0))[1:] == (77, 255)
    assert cut.normalTexture.getpixel((0, 0)) == (120, 140, 250)

    run(tmp_path, f'{maps} project("fit") a.', "a.obj")
    named = {line.split()[0]: line.split()[-1] for line in (tmp_path / "a.mtl").read_text().splitlines() if line}
    assert (numpy.array(Image.open(tmp_path / named["map_d"])) == numpy.dstack([stencil, stencil])).all()
    assert [Image.open(tmp_path / named[key]).getpixel((0, 0)) for key in ["map_Pr", "norm"]] == [77, (120, 140, 250)]
