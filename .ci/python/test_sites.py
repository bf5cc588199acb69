"""Reads drawings that ezdxf writes, and judges them by formulas, ezdxf and shapely. PSM names the binary."""

import json
import math
import os
import random
import subprocess

import ezdxf
import ezdxf.disassemble
import ezdxf.math
import ezdxf.path
import pytest
import shapely
from ezdxf.lldxf import const

L_SHAPE = [(1, 2), (9, 2), (9, 5), (4, 5), (4, 11), (1, 11)]
FINE = ("--segments", "2048")


def new(version="R2018"):
    drawing = ezdxf.new(version, units=6)
    return drawing, drawing.modelspace()


def box(west, south, east, north):
    return [(west, south), (east, south), (east, north), (west, north)]


def lines(layout, points, **attributes):
    for start, end in zip(points, points[1:] + points[:1], strict=True):
        layout.add_line(start, end, dxfattribs=attributes)


def attempt(folder, drawing, *arguments, form="asc"):
    drawing.saveas(folder / "site.dxf", fmt=form)
    (folder / "a.psm").write_text("rules { lot :: plot.; }")
    command = [os.environ["PSM"], "run", "a.psm", "--site", "site.dxf", "-o", "a.geojson", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def sites(folder, drawing, *arguments, form="asc", warning=None):
    """Gives them in the drawing's coordinates."""
    done = attempt(folder, drawing, *arguments, form=form)
    assert done.returncode == 0, done.stderr
    assert warning in done.stderr if warning else not done.stderr
    features = json.loads((folder / "a.geojson").read_text(encoding="utf-8"))["features"]
    return [shapely.geometry.shape(feature["geometry"]) for feature in features]


def refusal(folder, drawing, *arguments):
    done = attempt(folder, drawing, *arguments)
    assert done.returncode == 1
    return done.stderr


def assert_same(found, expected, share=1e-6):
    assert len(found) == len(expected)
    for wanted in expected:
        assert min(wanted.symmetric_difference(one).area for one in found) <= share * wanted.area


def traced(path):
    return shapely.Polygon([point.vec2 for point in path.flattening(1e-5)][:-1])


@pytest.mark.parametrize("version", ["R12", "R2000", "R2018"])
def test_a_binary_drawing_gives_what_its_text_gives(tmp_path, version):
    drawing, space = new(version)
    drawing.appids.add("SURVEY")
    outline = space.add_polyline2d(box(0, 0, 20, 10), close=True, dxfattribs={"layer": "Plot"})
    outline.set_xdata("SURVEY", [(1000, "a"), (1004, b"\0\xff"), (1010, (1, 2, 3)), (1070, 7), (1071, 70000)])
    space.add_polyline2d(L_SHAPE[:3], close=True, dxfattribs={"layer": "Plot"})
    found = sites(tmp_path, drawing, "--site-units", "m", "--layer", "plot", form="bin")
    assert_same(found, [shapely.Polygon(box(0, 0, 20, 10), [L_SHAPE[:3]])])


@pytest.mark.parametrize("seed", range(20))
def test_nested_blocks_land_where_their_matrices_put_them(tmp_path, seed):
    chance = random.Random(seed)
    drawing, space = new()

    def spot():
        return [chance.uniform(-30, 30) for _ in range(3)]

    def normal():
        return chance.choice([(0, 0, 1), (0, 0, -1), (0.2, -0.3, 0.9)])

    blocks = [drawing.blocks.new(f"B{depth}", base_point=spot()) for depth in range(3)]
    corners = [(x, y, chance.choice([0, 0.1, -0.1])) for x, y in L_SHAPE]
    outline = blocks[0].add_lwpolyline(corners, "xyb", close=True, dxfattribs={"extrusion": normal(), "elevation": 3})
    path = ezdxf.path.make_path(outline)
    for block, layout in zip(blocks, [*blocks[1:], space], strict=True):
        scales = {f"{axis}scale": chance.choice([1, -1]) * chance.uniform(0.5, 2) for axis in "xyz"}
        attributes = {"rotation": chance.uniform(0, 360), "extrusion": normal(), **scales}
        path = path.transform(layout.add_blockref(block.name.lower(), spot(), attributes).matrix44())
    assert_same(sites(tmp_path, drawing, *FINE), [traced(path)], 1e-4)


def test_an_array_of_blocks_turns_with_its_insert_and_is_not_scaled(tmp_path):
    drawing, space = new()
    drawing.blocks.new("plot").add_lwpolyline(L_SHAPE, close=True)
    insert = space.add_blockref("plot", (5, 7), {"rotation": 25, "xscale": -2, "extrusion": (0, 0, -1)})
    insert.grid(size=(2, 3), spacing=(15, 40))
    expected = [traced(ezdxf.path.make_path(one)) for one in ezdxf.disassemble.recursive_decompose([insert])]
    assert len(expected) == 6
    assert_same(sites(tmp_path, drawing), expected)
    assert len(sites(tmp_path, drawing, "--feature", insert.dxf.handle)) == 6
    assert_same(sites(tmp_path, drawing, "--feature", f"{insert.dxf.handle}.2"), expected[1:2])


def test_layer_zero_in_a_block_takes_the_layer_of_its_insert(tmp_path):
    drawing, space = new()
    inner = drawing.blocks.new("inner")
    inner.add_lwpolyline(box(0, 0, 2, 1), close=True)
    inner.add_lwpolyline(box(0, 5, 3, 6), close=True, dxfattribs={"layer": "sheds"})
    inner.add_lwpolyline(box(0, 8, 3, 9), close=True, dxfattribs={"invisible": 1})
    drawing.blocks.new("outer").add_blockref("inner", (0, 0))
    space.add_blockref("outer", (0, 0), {"layer": "plots"})
    space.add_blockref("outer", (10, 0), {"layer": "parks"})
    assert_same(sites(tmp_path, drawing, "--layer", "plots"), [shapely.box(0, 0, 2, 1)])
    assert_same(sites(tmp_path, drawing, "--layer", "sheds"), [shapely.box(0, 5, 3, 6), shapely.box(10, 5, 13, 6)])
    assert "outlines are `parks`, `plots`, `sheds`" in refusal(tmp_path, drawing, "--layer", "plot")


def test_endless_blocks_are_refused_unless_the_layer_avoids_them(tmp_path):
    drawing, space = new()
    drawing.blocks.new("0").add_circle((0, 0), 1)
    for depth in range(1, 60):
        block = drawing.blocks.new(str(depth))
        block.add_blockref(str(depth - 1), (0, 0))
        block.add_blockref(str(depth - 1), (3, 0))
    space.add_blockref("59", (0, 0))
    lines(space, box(0, 0, 4, 5), layer="plot")
    assert "million points" in refusal(tmp_path, drawing)
    assert_same(sites(tmp_path, drawing, "--layer", "plot"), [shapely.box(0, 0, 4, 5)])
    drawing.blocks.get("0").add_blockref("7", (0, 0))
    assert "block `7` inserts itself" in refusal(tmp_path, drawing)


@pytest.mark.parametrize(
    ("style", "area"),
    [(const.HATCH_STYLE_NESTED, 400 - 100 + 4), (const.HATCH_STYLE_OUTERMOST, 300), (const.HATCH_STYLE_IGNORE, 400)],
)
def test_the_islands_of_a_hatch_follow_its_style(tmp_path, style, area):
    drawing, space = new()
    hatch = space.add_hatch()
    hatch.set_pattern_fill("ANSI31", style=style)
    hatch.set_seed_points([(-9, -9)])
    for half, flags in [(1, 0), (10, const.BOUNDARY_PATH_EXTERNAL), (5, const.BOUNDARY_PATH_OUTERMOST)]:
        hatch.paths.add_polyline_path(box(-half, -half, half, half), flags=flags)
    hatch.paths.add_polyline_path(box(6, 6, 8, 7), flags=const.BOUNDARY_PATH_TEXTBOX)
    assert sum(shapely.area(sites(tmp_path, drawing))) == pytest.approx(area)


@pytest.mark.parametrize("islands", [[(8, 0, 12, 10)], [(2, 2, 6, 6), (4, 4, 8, 8)], [(15, 4, 25, 6)]])
def test_a_hatch_fills_what_an_odd_number_of_crossing_paths_enclose(tmp_path, islands):
    drawing, space = new()
    hatch = space.add_hatch()
    expected = shapely.Polygon()
    for corners in [(0, 0, 20, 10), *islands]:
        hatch.paths.add_polyline_path(box(*corners))
        expected ^= shapely.box(*corners)
    assert_same(sites(tmp_path, drawing), shapely.get_parts(expected))


@pytest.mark.parametrize("is_anticlockwise", [True, False])
@pytest.mark.parametrize("kind", ["arc", "ellipse", "spline"])
def test_the_edges_of_a_hatch_may_run_either_way(tmp_path, kind, is_anticlockwise):
    drawing, space = new()
    hatch = space.add_hatch(dxfattribs={"extrusion": (0, 0, -1), "elevation": (0, 0, 4)})
    path = hatch.paths.add_edge_path()
    if kind == "arc":
        edge = path.add_arc((3, 4), 10, 300, 75, ccw=is_anticlockwise)
    elif kind == "ellipse":
        edge = path.add_ellipse((3, 4), (9, 3), 0.5, 20, 130, ccw=is_anticlockwise)
    else:
        points = [(9, 0), (15, 4), (12, 9), (3, 12)][:: 1 if is_anticlockwise else -1]
        edge = path.add_spline(control_points=points, knot_values=[0] * 4 + [1] * 4, weights=[1, 2, 0.5, 1])
    path.add_line(edge.real_end_point, (3, 4))
    path.add_line((3, 4), edge.real_start_point)
    curve = edge.construction_tool().flattening(1e-5)
    expected = shapely.Polygon([(-3, 4)] + [(-point.x, point.y) for point in curve])
    assert_same(sites(tmp_path, drawing, *FINE), [expected], 1e-4)
    path.edges.reverse()
    assert_same(sites(tmp_path, drawing, *FINE, form="bin"), [expected], 1e-4)


def test_a_hatch_and_the_outline_that_it_fills_are_one_site(tmp_path):
    drawing, space = new()
    space.add_circle((0, 0), 10)
    space.add_hatch().paths.add_edge_path().add_arc((0, 0), 10, 17, 377)
    lines(space, box(20, 0, 30, 10), layer="plots")
    space.add_hatch(dxfattribs={"layer": "fill"}).paths.add_polyline_path(box(20, 0, 30, 10))
    space.add_mpolygon().paths.add_polyline_path(box(40, 0, 42, 3))
    areas = shapely.area(sites(tmp_path, drawing))
    assert areas == pytest.approx([32 * 100 * math.sin(math.tau / 64), 100, 6])


def test_a_rational_spline_can_be_a_true_ellipse(tmp_path):
    drawing, space = new()
    space.add_ellipse((5, 5), (8, 6), 0.4).to_spline().apply_construction_tool(
        ezdxf.math.rational_bspline_from_ellipse(ezdxf.math.ConstructionEllipse((5, 5), (8, 6), ratio=0.4))
    )
    assert shapely.area(sites(tmp_path, drawing, *FINE)) == pytest.approx([math.pi * 10 * 4], 1e-5)


def test_a_periodic_spline_closes(tmp_path):
    drawing, space = new()
    spline = space.add_spline()
    spline.set_closed([(x, y, 0) for x, y in L_SHAPE])
    expected = shapely.Polygon([point.vec2 for point in spline.construction_tool().approximate(5000)])
    assert_same(sites(tmp_path, drawing, *FINE), [expected], 1e-4)


@pytest.mark.parametrize("tangents", [None, [(0, 1, 0), (0.6, -0.8, 0)]])
def test_a_spline_of_fit_points_is_the_curve_that_cad_draws(tmp_path, tangents):
    drawing, space = new()
    points = [(0, 0), (2, 7), (9, 10), (11, 6), (20, 0)]
    spline = space.add_spline(points)
    if tangents:
        spline.dxf.start_tangent, spline.dxf.end_tangent = tangents
    space.add_line(points[0], points[-1])
    curve = ezdxf.math.fit_points_to_cad_cv(points, tangents).approximate(5000)
    assert_same(sites(tmp_path, drawing, *FINE), [shapely.Polygon([point.vec2 for point in curve])], 1e-4)


def test_a_closed_spline_of_fit_points_is_smooth_all_round(tmp_path):
    drawing, space = new()
    turns = [math.tau * step / 24 for step in range(24)]
    space.add_spline([(10 * math.cos(turn), 10 * math.sin(turn)) for turn in turns]).closed = True
    assert_same(sites(tmp_path, drawing, *FINE), [shapely.Point(0, 0).buffer(10, 1024)], 3e-5)


def test_lines_arcs_and_open_polylines_close_a_loop(tmp_path):
    drawing, space = new()
    space.add_line((20, 0), (0, 0))
    space.add_arc((-20, 5), 5, 90, 270, dxfattribs={"extrusion": (0, 0, -1)})
    space.add_lwpolyline([(0, 10), (8, 10), (20, 10)])
    space.add_ellipse((0, 5), (0, 5), 0.4, 0, math.pi)
    space.add_circle((10, 5), 1)
    area = 200 + math.pi * (25 / 2 + 5 * 2 / 2 - 1)
    assert shapely.area(sites(tmp_path, drawing, *FINE)) == pytest.approx([area], 1e-5)


@pytest.mark.parametrize("seed", range(20))
def test_crossing_lines_enclose_what_shapely_finds(tmp_path, seed):
    chance = random.Random(seed)
    drawing, space = new()
    ends = [[(5e5 + chance.randint(0, 6) * 10, 5e6 + chance.randint(0, 6) * 10) for _ in "ab"] for _ in range(14)]
    for start, end in ends:
        space.add_line(start, end)
    space.add_text("plan")
    faces = shapely.polygonize([shapely.union_all([shapely.LineString(pair) for pair in ends], grid_size=1e-7)])
    found = sites(tmp_path, drawing, warning="TEXT")
    assert shapely.union_all(found).area == pytest.approx(faces.area, 1e-6)
    assert sum(shapely.area(found)) == pytest.approx(faces.area, 1e-6)


@pytest.mark.parametrize("seed", range(40))
def test_plots_of_sloppy_lines_keep_their_areas(tmp_path, seed):
    chance = random.Random(seed)
    drawing, space = new()
    slop = chance.choice([1e-7, 1e-5, 1e-4, 1e-3, 3e-3])
    edges = [((0, 0), (30, 0)), ((30, 0), (30, 20)), ((30, 20), (0, 20)), ((0, 20), (0, 0)), ((12, 0), (12, 20))]
    edges += [((12, 8), (30, 8)), ((0, 8), (12, 8))] + chance.sample(edges, 2) + [((0, 0), (5, 5))]
    for edge in chance.sample(edges, len(edges)):
        space.add_line(*[[at + chance.uniform(-slop, slop) for at in end] for end in chance.sample(edge, 2)])
    space.add_text("plan")
    expected = [shapely.box(*at) for at in [(0, 0, 12, 8), (12, 0, 30, 8), (0, 8, 12, 20), (12, 8, 30, 20)]]
    assert_same(sites(tmp_path, drawing, warning="TEXT"), expected, slop + 1e-6)


def test_short_lines_are_extended_and_a_real_gap_is_refused(tmp_path):
    drawing, space = new()
    space.add_lwpolyline([(0.004, 0), (20, 0), (20, 10)])
    space.add_line((19.995, 10), (0, 10), dxfattribs={"layer": "street"})
    last = space.add_line((0, 10), (0, 0.004))
    (found,) = sites(tmp_path, drawing)
    assert found.normalize().equals_exact(shapely.box(0, 0, 20, 10).normalize(), 1e-9)
    last.dxf.end = (0, 0.05)
    assert "ends meet" in refusal(tmp_path, drawing)


def test_closed_polylines_come_alone_unless_layers_are_named(tmp_path):
    drawing, space = new()
    drawing.layers.add("old").freeze()
    drawing.layers.add("draft").off()
    for at, layer in enumerate(["plots", "OLD", "draft"]):
        space.add_lwpolyline(box(10 * at, 0, 10 * at + 1, 1), close=True, dxfattribs={"layer": layer})
    lines(space, box(0, 5, 2, 7), layer="plots")
    found = sites(tmp_path, drawing, warning="2 of its outlines lie on frozen or hidden layers: `draft`, `OLD`")
    assert list(shapely.area(found)) == [1, 1, 1]
    assert list(shapely.area(sites(tmp_path, drawing, "--layer", "plots"))) == [1, 4]
    assert len(sites(tmp_path, drawing, "--layer", "plots,old", "--layer", "DRAFT")) == 4


@pytest.mark.parametrize(
    ("version", "encoding", "layer", "typed"),
    [
        ("R2000", "cp1252", "Flurstücke", "FLURSTU\u0308CKE"),
        ("R2000", "cp1251", "Участки", "участки"),
        ("R2000", "cp932", "敷地表", "敷地表"),
        ("R2000", "cp1252", "Działki", "DZIAŁKI"),
        ("R2018", "cp1252", "Îlots bâtis", "îlots BÂTIS"),
    ],
)
@pytest.mark.parametrize("form", ["asc", "bin"])
def test_a_layer_is_found_in_any_code_page_and_letter_case(tmp_path, version, encoding, layer, typed, form):
    drawing, space = new(version)
    drawing.encoding = encoding
    lines(space, box(0, 0, 2, 3), layer=layer)
    lines(space, box(5, 0, 6, 1))
    assert_same(sites(tmp_path, drawing, "--layer", typed, form=form), [shapely.box(0, 0, 2, 3)])


@pytest.mark.parametrize("layer", ["plots", "lots"])
def test_lot_lines_divide_a_boundary_and_add_to_it(tmp_path, layer):
    drawing, space = new()
    space.add_lwpolyline(box(0, 0, 60, 30), close=True, dxfattribs={"layer": "plots"})
    space.add_lwpolyline(box(5, 5, 10, 10), close=True, dxfattribs={"layer": "plots"})
    for east in (20, 45):
        space.add_line((east, 0), (east, 29.995), dxfattribs={"layer": layer})
    space.add_line((0, 0), (20, 0), dxfattribs={"layer": layer})
    space.add_lwpolyline([(60, 0), (70, 0), (70, 20), (60, 20)], dxfattribs={"layer": layer})
    expected = [
        shapely.box(*corners) for corners in [(0, 0, 20, 30), (20, 0, 45, 30), (45, 0, 60, 30), (60, 0, 70, 20)]
    ]
    expected[0] -= shapely.box(5, 5, 10, 10)
    assert_same(sites(tmp_path, drawing, "--layer", f"plots,{layer}"), expected)


def test_a_grid_of_lines_divides_a_closed_boundary(tmp_path):
    drawing, space = new()
    space.add_lwpolyline(box(0, 0, 30, 30), close=True)
    for at in (10, 20):
        space.add_line((0, at), (30, at))
        space.add_line((at, 0), (at, 30))
    expected = [shapely.box(east, north, east + 10, north + 10) for east in (0, 10, 20) for north in (0, 10, 20)]
    assert_same(sites(tmp_path, drawing, "--layer", "0"), expected)


@pytest.mark.parametrize("segments", [16, 64])
@pytest.mark.parametrize("kind", ["arc", "bulge", "spline", "circle"])
def test_lines_that_end_on_a_curve_meet_it(tmp_path, kind, segments):
    drawing, space = new()
    block, angles = drawing.blocks.new("crescent"), [0, 3, 41, 77, 118, 150]

    def polar(radius, degrees):
        return ezdxf.math.Vec2.from_deg_angle(degrees, radius)

    for radius in (100, 130):
        if kind == "bulge":
            block.add_lwpolyline([(radius, 0, math.tan(math.radians(150) / 4)), (*polar(radius, 150), 0)], "xyb")
        elif kind == "circle":
            block.add_circle((0, 0), radius)
        else:
            arc = block.add_arc((0, 0), radius, 0, 150)
            if kind == "spline":
                arc.to_spline(replace=True)
    for angle in angles:
        block.add_line(polar(100, angle), polar(130, angle))
    space.add_blockref("crescent", (500, 20), dxfattribs={"xscale": -1.5, "rotation": 20})
    sweeps = [end - start for start, end in zip(angles, angles[1:], strict=False)]
    expected = [1.5 * math.radians(sweep) / 2 * (130**2 - 100**2) for sweep in sweeps + [210] * (kind == "circle")]
    expected += [1.5 * math.pi * 100**2] * (kind == "circle")
    found = sorted(site.area for site in sites(tmp_path, drawing, "--segments", str(segments)))
    # A polygon of n sides lacks about 6.6 / n² of its circle.
    assert found == pytest.approx(sorted(expected), rel=10 / segments**2)


def test_plots_that_share_sides_with_their_estate_are_no_holes(tmp_path):
    drawing, space = new()
    corners = [(0, 0, 60, 30), (0, 0, 10, 30), (10, 0, 35, 30), (35, 0, 60, 30)]
    for one in corners:
        space.add_lwpolyline(box(*one), close=True)
    assert_same(sites(tmp_path, drawing, "--layer", "0"), [shapely.box(*one) for one in corners])
