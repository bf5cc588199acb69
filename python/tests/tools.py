"""What the tests share."""

import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import psm

PROJECT = Path(__file__).resolve().parents[2]
HOUSE = PROJECT / "examples/house.psm"

TOWER = """
/// How many there are.
param int floors = 4 range(1, 40);
param double width = 10 group("Plan");
param String use = "flats" options("flats", "offices");
rules {
    tower  :: I("box", {width, 3 * floors, 8}) set("use", use) repeat("y", {3}) { storey };
    storey :: report("gfa", scope.sx * scope.sz) split("y", {0.25, ~1}) { slab., void() room. };
}
"""
BLOCKS = "rules { lot :: extrude(@height ?? 10) block.; }"
ENDLESS = 'print("started"); while (true) { }'


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return Path(name).absolute()


def command(*words, **how):
    """The one that the wheel brings."""
    return subprocess.run([sys.executable, "-m", "psm", *words], capture_output=True, encoding="utf-8", **how)


def in_own_process(script):
    """What a script prints, which must end well."""
    script = "import psm\n" + textwrap.dedent(script)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refusal(work, *arguments, **options):
    with pytest.raises(psm.Error) as caught:
        work(*arguments, **options)
    return str(caught.value)
