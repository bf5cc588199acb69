"""Programs, params and options."""

import math
import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tools import TOWER, command, refusal, write

import psm

KINDS = """
param int n = 1; param double d = 1; param boolean b = false; param String s = "";
param double[] list = {1, 2}; param String[] words = {"a"}; param double turn = 90deg; param double twice = 2 * d;
"""


def test_a_run_takes_params():
    model = psm.run(write("tower.psm", TOWER), params={"floors": 6, "width": 12.5})
    assert model.quantities["solids"] == {"count": 6, "volume": 6 * 12.5 * 8 * 0.25}
    assert model.reports["gfa"] == psm.Report(count=6, sum=600, min=100, max=100)
    assert model.reports["gfa"].mean == 100
    assert repr(model) == "<psm.Model with 12 terminals>"


def test_params_are_described_without_a_run(capsys):
    params = psm.compile(source=TOWER + 'print("ran");').params
    assert list(params.values()) == [
        psm.Param("floors", "int", 4, (1, 40), None, False, "How many there are.", None),
        psm.Param("width", "double", 10, None, None, False, None, "Plan"),
        psm.Param("use", "String", "flats", None, ["flats", "offices"], False, None, None),
    ]
    assert type(params["floors"].value) is int and type(params["width"].value) is float
    assert capsys.readouterr().out == ""


def test_only_a_model_knows_a_default_that_is_worked_out():
    program = psm.compile(source=KINDS)
    assert (program.params["twice"].value, program.params["list"].value) == (None, [1, 2])
    assert program.params["turn"].is_angle and program.params["turn"].value == math.pi / 2
    assert program.run(params={"d": 4}).params["twice"].value == 8


@pytest.mark.parametrize(
    "name, given, used",
    [
        ("n", np.int64(7), 7),
        ("n", 6.0, 6),
        ("d", 0.1 + 0.2, 0.30000000000000004),
        ("d", -1e-7, -1e-7),
        ("d", np.float32(0.5), 0.5),
        ("d", Fraction(1, 4), 0.25),
        ("d", Decimal("2.5"), 2.5),
        ("d", "240mm", 0.24),
        ("turn", "180deg", math.pi),
        ("b", np.True_, True),
        ("s", ' "6" \\ nail\n', ' "6" \\ nail\n'),
        ("s", '"quoted"', '"quoted"'),
        ("s", "a\0b", "a\0b"),
        ("s", Path("plots.gpkg"), "plots.gpkg"),
        ("list", np.array([1e20, 2]), [1e20, 2]),
        ("list", (), []),
        ("words", ["a, b", 'c"\n'], ["a, b", 'c"\n']),
    ],
)
def test_a_value_arrives_as_it_was_given(name, given, used):
    assert psm.run(source=KINDS, params={name: given}).params[name].value == used


def test_a_row_of_a_table_serves_as_params():
    assert psm.run(source=TOWER, params=pd.Series({"floors": 2, "width": 5.5})).reports["gfa"].sum == 88


def circular():
    members = []
    members.append(members)
    return members


@pytest.mark.parametrize(
    "arguments, advice",
    [
        ({"params": {"trun": 1}}, "did you mean `turn`?"),
        ({"params": {"n": 2.5}}, "give a whole number"),
        ({"params": {"n": 10**30}}, "would overflow"),
        ({"params": {"n": 10**9000}}, "the param `n` is too large to be a number"),
        ({"params": {"d": math.nan}}, "give a number, such as 2.5"),
        ({"params": {"d": math.inf}}, "give a number, such as 2.5"),
        ({"params": {"d": "wide"}}, "give a number, such as 2.5"),
        ({"params": {"d": 1j}}, "must be a real number"),
        ({"params": {"d": None}}, "must be a number, a bool, a str or a list of those, not None"),
        ({"params": {"b": 1}}, "give true or false"),
        ({"params": {"s": 3}}, "the param `s` must be a str, not a value of type int"),
        ({"params": {"s": "\ud800"}}, "the param `s` is not Unicode text"),
        ({"params": {"list": 3}}, "the param `list` must be a list"),
        ({"params": {"list": circular()}}, "lists inside each other"),
        ({"params": {"d": "(" * 100_000}}, "give a number"),
        ({"params": {1: 1}}, "the name of a param must be a str"),
        ({"params": [1]}, '`params` must be a dict such as {"width": 12}'),
        ({"seed": -1}, "a seed must be a whole number from 0"),
        ({"seed": 2**64}, "a seed must be a whole number from 0"),
        ({"segments": 2}, "2 is not in 3..=4096"),
        ({"segments": object()}, "`segments` must be a number or a str"),
        ({"threads": 0}, "`threads` must be from 1 to 256"),
        ({"threads": "all"}, "`threads` must be an int"),
        ({"libraries": 3}, "a library must be a path"),
        ({"feature": 1}, "--site"),
        ({"select": "a//"}, "lacks a name"),
        ({"segmnts": 8}, "there is no option 'segmnts'; the options are feature, layer"),
        ({"site": "a\0.geojson"}, "cannot read"),
        ({"site": "\ud800.geojson"}, "is no name that a file can have"),
    ],
)
def test_a_wrong_argument_is_explained(arguments, advice):
    assert advice in refusal(psm.run, source=KINDS, **arguments)


def test_a_program_is_a_path_or_a_source():
    assert 'or its text as source="…"' in refusal(psm.run)
    assert 'psm.compile as source="…"' in refusal(psm.run, TOWER)
    assert "cannot find the file" in refusal(psm.run, "missing.psm")
    assert "`source` must be a str" in refusal(psm.run, source=b"")


@pytest.mark.parametrize("mistake", ["print(heigth);", "int[] a = {1}; print(a[3]);"])
def test_an_error_has_the_message_of_the_command_and_a_place(mistake):
    path = write("wrong.psm", f"double height = 1;\n\n{mistake}")
    with pytest.raises(psm.Error) as caught:
        psm.run(path)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert type(error) is psm.Error
        assert str(error) == error.message == command("run", path).stderr.rstrip()
        assert (error.file, error.line) == (str(path), 3)


def test_prints_reach_stdout_in_order_also_before_an_error(capsys):
    refusal(psm.run, source="for (int i = 0; i < 5000; i++) print(i); int[] a; print(a[0]);")
    assert capsys.readouterr().out.split() == [str(number) for number in range(5000)]


def test_a_warning_blames_the_caller():
    with pytest.warns(psm.Warning, match="no rule, method or label is named `slap`") as caught:
        psm.run(source=TOWER + 'print(solids("slap").length);')
    assert [(one.filename, one.message.line) for one in caught] == [(__file__, TOWER.count("\n") + 1)]


def test_the_options_of_a_run():
    dice = psm.compile(source='report("x", rand());')
    thrown = [dice.run(seed=seed).reports["x"].sum for seed in (3, np.uint64(3), 4)]
    assert thrown[0] == thrown[1] != thrown[2]
    [drum] = psm.run(source='rules { a :: I("cylinder", {1, 2}) drum.; }', segments=7).meshes()
    assert len(drum.vertices) == 14
    assert psm.run(source=TOWER, select="room", threads=1).quantities["solids"]["count"] == 0
    assert "--max-shapes" in refusal(psm.run, source=TOWER, max_shapes=3)
    assert "--max-steps" in refusal(psm.run, source="while (true) { }", max_steps=1000)


def test_a_pickle_holds_the_program_and_its_imports():
    library = write("lib/Sizes.psm", "grammar Sizes { double height = 7; }")
    path = write("main.psm", 'import Sizes; rules { a :: I("box", {1, Sizes.height, 1}) b.; }')
    pickled = pickle.dumps(psm.compile("main.psm", libraries="lib"))
    library.unlink()
    path.unlink()
    assert pickle.loads(pickled).run().quantities["solids"]["volume"] == 7
    with pytest.raises(TypeError, match="pickle its program"):
        pickle.dumps(psm.run(source=TOWER))


def test_a_program_finds_its_files_after_a_change_of_folder():
    psm.run(source='rules { a :: I("box", {1, 1, 1}) b.; }').save("cube.obj")
    program = psm.compile(write("main.psm", 'rules { a :: size(2, 3, 4) loadModel("cube.obj") b.; }').name)
    os.chdir("..")
    assert program.run().quantities["solids"]["volume"] == pytest.approx(24)


def test_one_program_runs_on_many_threads():
    program = psm.compile(source=TOWER)
    with ThreadPoolExecutor(8) as pool:
        areas = pool.map(lambda floors: program.run(params={"floors": floors}).reports["gfa"].sum, range(1, 41))
    assert list(areas) == [80 * floors for floors in range(1, 41)]
