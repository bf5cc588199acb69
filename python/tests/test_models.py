"""Tables and files."""

import html
import json
import re
from pathlib import Path

import pandas as pd
import pytest
from tools import HOUSE, TOWER, command, refusal, write

import psm

FLATS = """
rules {
    floor :: I("box", {12, 3, 5}) element("storey", name: "Ground") split("x", {0.3, 4, ~1}) { party, flat, flat };
    party :: set("FireRating", "60") set("kind", "brick") element("wall", type: "PW") wall.;
    flat  :: element("space") void() room.;
}
schedule("Rooms", elements("space")).by(width: piece.sx).sum(area: piece.planArea());
"""


def test_quantities_and_terminals_are_those_of_the_command():
    assert command("run", HOUSE, "-D", "width=9", "-o", "a.json", "-o", "a.csv").returncode == 0
    house = psm.run(HOUSE, params={"width": 9})
    assert house.quantities == json.loads(Path("a.json").read_text())
    pd.testing.assert_frame_equal(house.terminals(), pd.read_csv("a.csv"), check_dtype=False)


def test_text_stays_what_it_was():
    codes = ["007", "NA", "=1+1", "-5", "'tis", 'a,"b"']
    source = """param String[] codes = {"a"};
        rules { row :: repeat("x", {1.0 / codes.length}) set("code", codes[piece.index]) set("label", "1") cell.; }"""
    table = psm.run(source=source, params={"codes": codes}).terminals()
    assert list(table["code"]) == codes
    assert set(table["label"]) == {"cell"} and set(table["label.2"]) == {"1"}
    assert table["y"].dtype == float


def test_elements_have_their_places_measures_and_attributes():
    table = psm.run(source=FLATS).elements().set_index("element")
    assert list(table.index) == ["storey 1", "wall 1", "space 1", "space 2"]
    wall = table.loc["wall 1"]
    assert list(wall[["kind", "type", "parent", "storey"]]) == ["wall", "PW", "storey 1", "storey 1"]
    assert list(wall[["length", "height", "thickness", "volume", "area"]]) == pytest.approx([5, 3, 0.3, 4.5, 15])
    assert (wall["FireRating"], wall["kind.2"], table.loc["storey 1", "name"]) == ("60", "brick", "Ground")
    assert list(table.loc[["space 1", "space 2"], "area"]) == pytest.approx([20, 38.5])


def test_a_schedule():
    model = psm.run(source=FLATS)
    assert model.schedule("Rooms").to_dict("list") == {"width": [4, 7.7], "count": [1, 1], "area": [20, 38.5]}
    assert "the schedules are Rooms" in refusal(model.schedule, "Flats")


def test_an_empty_model_has_empty_tables():
    model = psm.run(source="int a = 1;")
    for table in (model.terminals(), model.elements(), model.geodataframe()):
        assert len(table) == 0 and "volume" in table
    assert model.meshes() == []


def test_a_selection():
    tower = psm.run(source=TOWER)
    assert list(tower.select("slab").terminals()["y"]) == [-5.875, -2.875, 0.125, 3.125]
    with pytest.warns(psm.Warning, match="did you mean `slab`"):
        assert tower.select("slap").quantities["solids"]["count"] == 0
    assert "lacks a name" in refusal(tower.select, "")


@pytest.mark.parametrize(
    "name, options, flags",
    [
        ("a.glb", {"voids": True, "instancing": True}, "--voids --instancing on"),
        ("a.obj", {"merge": "look", "voids": False, "color_by": "use"}, "--merge look --color-by use"),
        ("a.ifc", {"parts": True}, "--parts"),
        ("a.png", {"size": (80, 60), "view": (-30, 20), "cut": ("y", 4.5)}, "--size 80x60 --view -30,20 --cut y=4.5"),
        (
            "b.png",
            {"size": "80x60", "eye": (30, 1.6, -25), "at": [0, 5, 0], "lens": "28mm", "sun": (220, 35)},
            "--size 80x60 --eye 30,1.6,-25 --at 0,5,0 --lens 28mm --sun 220,35",
        ),
        ("a.pdf", {"scale": 200, "sheet": "A3", "title": "Mill"}, "--scale 200 --sheet A3 --title Mill"),
        ("a.HTML", {"view": None}, ""),
    ],
)
def test_a_saved_file_is_that_of_the_command(name, options, flags):
    path = write("tower.psm", TOWER)
    assert command("run", path, "-o", f"theirs/{name}", *flags.split()).returncode == 0
    psm.run(path).save(f"ours/{name}", **options)
    assert Path("ours", name).read_bytes() == Path("theirs", name).read_bytes()


def test_every_flag_of_the_command_is_an_option():
    flags = set(re.findall(r"^ +(?:-\w, )?--([\w-]+)", command("run", "--help").stdout, re.MULTILINE))
    options = {name.replace("_", "-") for name in [*psm.RunOptions.__annotations__, *psm.OutputOptions.__annotations__]}
    assert flags - options == {"output", "seed", "site", "lib", "threads", "quiet", "diagnostics", "help"}
    assert options <= flags


def test_files_are_saved_all_or_none(desk):
    tower = psm.run(source=TOWER)
    assert "its name must end in one of .glb" in refusal(tower.save, "a.glb", "a.skp")
    assert "give x, y or z and a position" in refusal(tower.save, "a.png", cut=("y", float("nan")))
    assert "`voids` must be True or False" in refusal(tower.save, "a.glb", voids="no")
    assert "cannot write" in refusal(tower.save, "a\0.glb")
    assert "an output must be a path" in refusal(tower.save, None)
    assert list(desk.iterdir()) == []
    with pytest.warns(psm.Warning, match="a.png is empty"):
        tower.save("a.png", "a.csv", cut="y=-7", size=(8, 8))
    assert sorted(path.name for path in desk.iterdir()) == ["a.csv", "a.png"]


def test_a_notebook_gets_the_viewer_unless_the_model_is_huge():
    tower = psm.run(source=TOWER)
    tower.save("tower.html")
    [page] = re.findall(r'^<iframe [^>]* srcdoc="([^"]*)"></iframe>$', tower._repr_html_())
    assert html.unescape(page) == Path("tower.html").read_text(encoding="utf-8")
    row = psm.run(source='rules { a :: size(200001, 1, 1) repeat("x", {1}) b.; }')
    assert "200,001 terminals&gt; is too large for a notebook" in row._repr_html_()
