"""The command that the wheel brings."""

import os
import signal
import subprocess
import sys
import urllib.request
from importlib.metadata import version

import pytest
from tools import ENDLESS, TOWER, command, write

import psm

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals")


def started(*words):
    return subprocess.Popen([sys.executable, "-m", "psm", *words], stdout=subprocess.PIPE, encoding="utf-8")


def test_its_statuses():
    assert command("--version").stdout == f"psm {psm.__version__}\n" == f"psm {version('psm-lang')}\n"
    assert command("run", write("tower.psm", TOWER)).returncode == 0
    assert command("run", "missing.psm").returncode == 1
    wrong = command("run")
    assert wrong.returncode == 2 and "Usage: psm run" in wrong.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such names")
def test_a_name_that_is_not_utf_8():
    write(os.fsdecode(b"caf\xe9.psm"), "print(6 * 7);")
    assert command("run", "--quiet", b"caf\xe9.psm").stdout == "42\n"
    assert psm.compile(os.fsdecode(b"caf\xe9.psm")).run().quantities["solids"]["count"] == 0


def test_the_repl():
    assert "42" in command("repl", input="6 * 7\n").stdout


@posix
def test_the_live_view_serves_until_ctrl_c():
    with started("view", write("tower.psm", TOWER), "--no-open") as view:
        try:
            address = view.stdout.readline().split()[-1]
            page = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address).read()
        finally:
            view.send_signal(signal.SIGINT)
    assert b"webgl2" in page and view.returncode == 130


@posix
def test_ctrl_c_ends_a_run():
    source = "for (int i = 0; i < 10000; i++) print(i);" + ENDLESS
    with started("run", write("endless.psm", source), "--max-steps", str(2**64 - 1)) as run:
        run.stdout.readline()
        run.send_signal(signal.SIGINT)
    assert run.returncode == 130
