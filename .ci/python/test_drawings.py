"""Reads drawings back with pdfplumber, ezdxf, shapely and Pillow. PSM names the binary."""

import itertools
import json
import math
import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import ezdxf
import pdfplumber
import pytest
import shapely
import shapely.affinity
from ezdxf.tools.text import plain_text
from PIL import Image

PROJECT = Path(__file__).resolve().parents[2]
MM = 25.4 / 72
SVG = "{http://www.w3.org/2000/svg}"

# 9 by 6 m and two storeys of 3 m, with walls of 0.25 m and a window of 1.2 m in each bay of 3 m but the door's.
HOUSE = """
import std.Openings;
param double turn = 0;
param String use = "Living";
rules {
    house  :: R(0, turn, 0) I("rect", {9, 6}) extrude(6) element("building", name: "Lodge") repeat("y", {3})
              element("storey", name: "Level " + piece.index) set("level", piece.index) storey;
    storey :: split("y", {0.2, ~1}) { element("slab") slab., plan };
    plan   :: inset(0.25) { front: side(true), border: side(false), inside: rooms };
    side(boolean isFront) :: element("wall") repeat("x", {~3}) bay(isFront);
    bay(boolean isFront) : isFront && @level == 0 && scope.index == 1
        : split("x", {~1, 1, ~1}) { wall., split("y", {2.1, ~1}) { Openings.door(), wall. }, wall. };
    bay(boolean isFront) :: split("x", {~1, 1.2, ~1}) { wall., light, wall. };
    light  :: split("y", {0.9, 1.2, ~1}) { wall., Openings.window(), wall. };
    rooms  :: split("x", {3, ~1}) { room("Study", 2.5), room(use, 7.5) };
    room(String name, double light) :: element("space", name: name) set("light", light) void() terminal;
}
"""
WALLS_CUT = 9 * 6 - 8.5 * 5.5 - 0.25 * (9 * 1.2 + 1)


def run(folder, program, *arguments):
    """Gives the warnings."""
    if not isinstance(program, Path):
        (folder / "main.psm").write_text(program, encoding="utf-8")
        program = "main.psm"
    command = [os.environ["PSM"], "run", program, "--quiet", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, encoding="utf-8").stderr


def pages(folder, program, *arguments):
    """By the names of their bookmarks."""
    assert run(folder, program, "-o", "set.pdf", *arguments) == ""
    document = pdfplumber.open(folder / "set.pdf")
    names = [title for _, title, *_ in document.doc.get_outlines()]
    assert len(names) == len(document.pages)
    return dict(zip(names, document.pages, strict=True))


def texts(page):
    """Each run of letters that was written as one, with the area of their boxes."""
    runs = []
    for letter in page.chars:
        a, b, *_, x, y = letter["matrix"]
        step = letter["adv"]
        size = letter["adv"] and max(letter["width"], letter["height"]) / math.hypot(a, b)
        if not runs or math.dist(runs[-1]["end"], (x, y)) > 0.01:
            runs.append({"text": "", "start": (x, y), "size": size})
        runs[-1]["text"] += letter["text"]
        runs[-1]["end"] = (x + a * step, y + b * step)
        runs[-1]["size"] = max(runs[-1]["size"], size)
        runs[-1]["up"] = (-b, a)
    for one in runs:
        top = [0.7 * one["size"] * part for part in one["up"]]
        foot = [one["start"], one["end"]]
        one["box"] = shapely.Polygon(foot + [(x + top[0], y + top[1]) for x, y in reversed(foot)])
    return runs


def words(page):
    return [one["text"] for one in texts(page)]


def reduction(page):
    return next(int(found[1]) for word in words(page) if (found := re.fullmatch(r"1:(\d+) on A\d", word)))


def cut_areas(page):
    """In metres, from the dark fills left of the title block."""
    metres = MM * reduction(page) / 1000
    paths = [one for one in page.curves + page.rects if one["fill"] and one["x1"] * MM < page.width * MM - 74]
    dark = [one for one in paths if 0.2 < one["non_stroking_color"][0] < 0.3]
    return [shapely.Polygon([(x * metres, -y * metres) for x, y in one["pts"]]) for one in dark]


def test_the_standard_set_has_numbered_sheets_of_one_size(tmp_path):
    sheets = pages(tmp_path, HOUSE, "--title", "Mill Lane")
    sides = [f"{side} elevation" for side in ["South", "East", "North", "West"]]
    assert list(sheets) == ["Site plan", "Level 0", "Level 1", *sides, "Section A", "Section B", "Schedules"]
    for number, (name, page) in enumerate(sheets.items(), 1):
        assert (page.width * MM, page.height * MM) == pytest.approx((420, 297), abs=0.01)
        assert {name, "Mill Lane", f"{number} of 10", "N"} <= set(words(page))
        assert not page.images
        assert all(re.fullmatch(r"[A-Z]{6}\+NotoSans(-Bold)?", letter["fontname"]) for letter in page.chars)
    assert {"Lodge", "2 storeys"} <= set(words(sheets["Site plan"]))
    assert {"Study", "16.5 m²", "Living", f"{5.5 * 5.5:.1f} m²", "D1", "W1", "A", "B"} <= set(words(sheets["Level 0"]))
    assert {"+0.200  Level 0", "+3.200  Level 1", "+6.000  Top", "±0.000  Ground"} <= set(words(sheets["Section A"]))
    assert {"Doors", "Windows", "Rooms", "19"} <= set(words(sheets["Schedules"]))
    assert "Door, with its type" in words(sheets["Level 0"])
    assert "Door, with its type" not in words(sheets["Level 1"])


@pytest.mark.parametrize(
    ("options", "size", "scale"),
    [
        ([], (420, 297), 50),
        (["-D", "turn=0.5"], (420, 297), 50),
        (["--scale", "1:20"], (841, 594), 20),
        (["--sheet", "a4"], (297, 210), 100),
    ],
)
def test_the_walls_measure_what_the_scale_and_the_dimensions_say(tmp_path, options, size, scale):
    plan = pages(tmp_path, HOUSE, *options)["Level 0"]
    assert (plan.width * MM, plan.height * MM, reduction(plan)) == pytest.approx((*size, scale), abs=0.01)
    piers = cut_areas(plan)
    left, bottom, right, top = shapely.union_all(piers).bounds
    assert (right - left, top - bottom) == pytest.approx((9, 6), abs=1e-3)
    # One between each two openings, so no corner has a mitre.
    assert len(piers) == 10
    assert sum(pier.area for pier in piers) == pytest.approx(WALLS_CUT, abs=2e-3)
    figures = " ".join(word for word in words(plan) if word.isdigit())
    assert "900 1200 1900 1000 1900 1200 900 9000" in figures
    assert "900 1200 1800 1200 900 6000" in figures


@pytest.mark.parametrize("example", ["flats", "office", "slope/slope", "street/street"])
def test_no_two_texts_overlap_and_none_leaves_the_frame(tmp_path, example):
    for name, page in pages(tmp_path, PROJECT / f"examples/{example}.psm").items():
        # The boxes of turned letters say too little about their size.
        runs = [one for one in texts(page) if min(map(abs, one["up"])) < 1e-3]
        boxes = [one["box"] for one in runs]
        frame = shapely.box(10 / MM, 10 / MM, page.width - 10 / MM, page.height - 10 / MM)
        assert all(frame.contains(box) for box in boxes), name
        pairs = zip(*shapely.STRtree(boxes).query(boxes, predicate="intersects"), strict=True)
        assert [(runs[a]["text"], runs[b]["text"]) for a, b in pairs if a < b] == [], name


def test_every_room_of_the_flats_is_named_on_its_plan(tmp_path):
    program = PROJECT / "examples/flats.psm"
    sheets = pages(tmp_path, program, "-o", "a.json")
    spaces = next(row for row in json.loads((tmp_path / "a.json").read_text())["elements"] if row["kind"] == "space")
    plans = [words(sheets[f"Level {level}"]) for level in range(4)]
    areas = [float(word[:-3]) for word in itertools.chain(*plans) if word.endswith(" m²")]
    assert len(areas) == spaces["count"]
    assert sum(areas) == pytest.approx(spaces["area"], abs=0.05 * len(areas))
    assert [("Up" in plan, "Down" in plan) for plan in plans] == [(True, False)] * 3 + [(False, True)]


def test_a_program_lists_its_own_sheets_with_notes_and_dimensions(tmp_path):
    own = """
    rules (voids()[0]) { marked :: note("Oak boards") terminal; }
    dimension({-4.25, 0.2, 1}, {-1.234, 0.2, 1});
    drawing("Upstairs", plan: 4.5, scale: 100, sheet: "A1");
    drawing("level 0");
    drawing("Garden side", looking: {0, 0, 1});
    drawing("Section X", looking: {1, 0, 0}, through: {1.5, 0, 0});
    """
    sheets = pages(tmp_path, HOUSE + own)
    assert list(sheets) == ["Upstairs", "level 0", "Garden side", "Section X", "Schedules"]
    assert (sheets["Upstairs"].width * MM, reduction(sheets["Upstairs"])) == pytest.approx((841, 100), abs=0.01)
    assert {"Oak boards", "3016", "X"} <= set(words(sheets["level 0"]))
    assert {"Oak boards", "3016"}.isdisjoint(words(sheets["Upstairs"]) + words(sheets["Garden side"]))
    assert "Elevation, looking south" in words(sheets["Garden side"])
    # Between the windows: two slabs, and two walls on each.
    rings = sorted(area.area for area in cut_areas(sheets["Section X"]))
    assert rings == pytest.approx([0.25 * 2.8] * 4 + [6 * 0.2] * 2, abs=5e-3)


def test_a_model_without_elements_gets_a_set_too(tmp_path):
    mass = 'rules { tower :: I("cylinder", {5, 12}) repeat("y", {4}) storey.; }'
    sheets = pages(tmp_path, mass)
    assert list(sheets)[:4] == ["Site plan", "Ground floor", "First floor", "Second floor"]
    assert "3 storeys" in words(sheets["Site plan"])
    assert "10000" in words(sheets["First floor"])
    assert {"4000", "12000"} <= set(words(sheets["South elevation"]))
    assert f"{math.pi * 25 * 12:.2f}" in words(sheets["Schedules"])


@pytest.mark.parametrize("name", ["Café (été)", "a) Tj (b\\", "<i>&amp;</i>", "9%%d ^J \\U+0041", "Кухня {1}"])
def test_names_stay_text(tmp_path, name):
    # As macOS may spell it, with the accents apart.
    spelt = name.replace("é", "e\u0301")
    program = HOUSE.replace('"Living"', json.dumps(spelt, ensure_ascii=False))
    options = ["--drawing", "Level 0", "--title", spelt, "-o", "a.svg", "-o", "a.dxf"]
    assert words(pages(tmp_path, program, *options)["Level 0"]).count(name) == 2
    assert [one.text for one in ElementTree.parse(tmp_path / "a.svg").iter(SVG + "text")].count(name) == 2
    written = [text.dxf.text for text in ezdxf.readfile(tmp_path / "a.dxf").modelspace().query("TEXT")]
    # ezdxf leaves the codes for single letters as they are.
    codes = re.compile(r"%%(%|\d{3})")
    read = [
        "".join(
            chr(int(part)) if at % 2 and part != "%" else plain_text(part) for at, part in enumerate(codes.split(text))
        )
        for text in written
    ]
    assert read.count(name) == 2


@pytest.mark.parametrize("turn", [0, 0.5])
@pytest.mark.parametrize("choice", [["--drawing", "Level 0"], ["--cut", "y=1.4"]])
def test_cad_gets_the_plan_at_full_size_with_real_dimensions(tmp_path, turn, choice):
    run(tmp_path, HOUSE, f"-Dturn={turn}", *choice, "-o", "a.dxf")
    drawing = ezdxf.readfile(tmp_path / "a.dxf")
    audit = drawing.audit()
    assert (audit.errors, audit.fixes, drawing.units) == ([], [], ezdxf.units.M)
    handles = re.findall(r"\n *(?:5|105)\n([0-9A-F]+)\n", (tmp_path / "a.dxf").read_text(encoding="utf-8"))
    assert int(handles[0], 16) > max(int(handle, 16) for handle in handles[1:])
    space = drawing.modelspace()
    piers = [shapely.Polygon(line.get_points("xy")) for line in space.query('LWPOLYLINE[layer=="wall"]') if line.closed]
    assert (len(piers), sum(shapely.area(piers))) == pytest.approx((10, WALLS_CUT))
    outline = shapely.affinity.rotate(shapely.box(-4.5, -3, 4.5, 3), turn, use_radians=True)
    assert shapely.union_all(piers).convex_hull.symmetric_difference(outline).area < 1e-5
    assert len(space.query('HATCH[layer=="wall"]')[0].paths) == 10
    lengths = sorted(round(one.get_measurement(), 6) for one in space.query('DIMENSION[layer=="drawing dimensions"]'))
    assert (lengths.count(1.2), lengths.count(1), lengths[-4:]) == (9, 1, [6, 6, 9, 9])
    for one in space.query("DIMENSION"):
        [figure] = one.get_geometry_block().query("TEXT")
        assert float(figure.dxf.text) == pytest.approx(one.get_measurement() * one.override()["dimlfac"])
    assert {"Study", "16.5 m²"} <= {text.dxf.text for text in space.query('TEXT[layer=="drawing text"]')}

    # The leaf stands open within the house, and its edge swings round the hinge.
    symbols = [line.get_points("xy") for line in space.query('LWPOLYLINE[layer=="drawing symbols"]')]
    [(arc, (hinge, edge))] = [pair for pair in itertools.pairwise(symbols) if len(pair[0]) > 8]
    assert [math.dist(point, hinge) for point in arc] == pytest.approx([0.9] * len(arc))
    assert outline.buffer(-1).contains(shapely.Point(edge))


def test_a_site_plan_for_cad_lies_on_the_site_in_its_own_units(tmp_path):
    corners = [(500_000_000, 200_000_000), (500_030_000, 200_004_000), (500_026_000, 200_034_000)]
    survey = ezdxf.new(units=ezdxf.units.MM)
    survey.modelspace().add_lwpolyline(corners, close=True)
    survey.saveas(tmp_path / "site.dxf")
    program = 'rules { lot :: { garden., T(0, 3, 0) I("box", {8, 6, 5}) house. }; }'
    run(tmp_path, program, "--site", "site.dxf", "--drawing", "Site plan", "-o", "a.dxf")
    drawing = ezdxf.readfile(tmp_path / "a.dxf")
    assert (drawing.audit().errors, drawing.units) == ([], ezdxf.units.MM)
    [boundary] = drawing.modelspace().query('LWPOLYLINE[layer=="site boundary"]')
    assert shapely.Polygon(boundary.get_points("xy")).hausdorff_distance(shapely.Polygon(corners)) < 1e-3
    dimensions = drawing.modelspace().query("DIMENSION")
    assert sorted(one.get_measurement() * one.override()["dimlfac"] for one in dimensions) == pytest.approx(
        [5000, 8000]
    )


def test_a_sheet_as_a_picture_has_the_colours_of_its_values(tmp_path):
    run(
        tmp_path,
        HOUSE,
        "--drawing",
        "Level 0",
        "--color-by",
        "light",
        "--size",
        "840x594",
        "-o",
        "a.png",
        "-o",
        "a.svg",
    )
    picture = Image.open(tmp_path / "a.png").convert("RGB")
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    fills = [path.get("fill") for path in root.find(f"{SVG}g[@id='room-colours']")]
    # At 1:50 a metre is 40 pixels, and the middle of the house is that of the sheet without its panel.
    seen = ["#{:02x}{:02x}{:02x}".format(*picture.getpixel((356 + 40 * east, 297 - 60))) for east in (2, -3)]
    assert seen == fills
    bright, dark = (sum(bytes.fromhex(color[1:])[:2]) for color in seen)
    assert bright > dark + 200
    assert "light" in [text.text for text in root.iter(SVG + "text")]


def test_each_building_has_its_own_height_and_a_site_its_area(tmp_path):
    scheme = """
    method block(String name, double x, double height) {
        rules { mass :: T(x, 0, 0) I("rect", {10, 8}) element("building", name: name)
                        { extrude(height) body., T(0, height, 0) top };
                top  :: roofGable(45deg, ridge: "x") { roof., size(0.5, 5, 0.5, at: "bottom") chimney. }; }
    }
    rules { land :: I("rect", {40, 20}) site; site :: { lawn., block("West", -10, 6), block("East", 10, 9) }; }
    """
    sheets = pages(tmp_path, scheme)
    assert "Site boundary, 800 m²" in words(sheets["Site plan"])
    front = {"+14.000  Top of East", "+13.000  Ridge", "+9.000  Eaves", "+11.000  West"}
    assert front <= set(words(sheets["South elevation"]))
    assert {"+11.000  Top of West", "+10.000  Ridge", "+14.000  East"} <= set(words(sheets["North elevation"]))


def test_a_note_is_not_written_on_what_hides_its_shape(tmp_path):
    fenced = """
    rules { yard :: { T(0, 2, 0) I("box", {12, 4, 6}) house.,
                      T(0, 1, -8) I("box", {20, 2, 0.1}) note("Fence") fence. }; }
    drawing("Front", looking: {0, 0, -1}, scale: 100);
    """
    page = pages(tmp_path, fenced)["Front"]
    [note] = [one for one in texts(page) if one["text"] == "Fence"]
    # The drawing is centred left of the panel, and the house is 120 mm wide there.
    assert abs(note["box"].centroid.x * MM - (420 - 64) / 2) > 60


def test_equal_windows_round_a_tower_have_one_type_and_leave_its_diameter_whole(tmp_path):
    tower = """
    rules {
        tower :: I("ring", {3.6, 4, 3}) element("wall") repeat("theta", {60deg}) split("theta", {~1, 16deg, ~1})
                 { wall., split("y", {0.9, 1.3, ~1}) { wall., element("window") glass., wall. }, wall. };
    }
    """
    plan = words(pages(tmp_path, tower)["Plan"])
    assert ([word for word in plan if re.fullmatch(r"W\d", word)], plan.count("8000")) == (["W1"] * 6, 4)


def test_a_shadow_study_frames_the_scheme_and_not_the_town(tmp_path):
    town = """
    rules { all :: { I("box", {10, 1, 10}) appearance("color", "red") scheme.,
                     T(900, 44.5, 0) I("box", {9, 90, 9}) context() old. }; }
    """
    shares = []
    for sun in (["--sun", "180,45"], []):
        run(tmp_path, town, "--view", "top", "--size", "200x200", *sun, "-o", "a.png")
        colors = Image.open(tmp_path / "a.png").convert("RGB").getcolors(40_000)
        shares.append(sum(count for count, (red, green, _) in colors if red > 2 * green) / 40_000)
    assert shares[0] > 0.15 > 0.001 > shares[1]


@pytest.mark.parametrize("gap", [5, 5000])
def test_the_standard_sections_cut_something_among_scattered_walls(tmp_path, gap):
    walls = f'rules {{ all :: {{ I("box", {{6, 3, 0.2}}) wall., T({gap}, 0, {gap}) I("box", {{6, 3, 0.2}}) wall. }}; }}'
    sheets = pages(tmp_path, walls)
    assert ["Cut" in words(sheets[name]) for name in ("Section A", "Section B")] == [True, True]


def test_a_model_that_is_all_low_is_drawn_whole(tmp_path):
    bed = 'rules { all :: { I("box", {8, 0.4, 3}) planter., T(0, 0.3, 0) I("box", {0.5, 0.2, 0.5}) pot. }; }'
    assert {"8000", "3000"} <= set(words(pages(tmp_path, bed)["Plan"]))
