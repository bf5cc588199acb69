"""The manual's page and its notebook run, and give what they say."""

import doctest
import re
import shutil
from pathlib import Path

import nbclient
import nbformat
from tools import HOUSE, PROJECT

import psm


def test_the_notebook(desk):
    shutil.copy(HOUSE, desk)
    Path("python").mkdir()
    notebook = nbformat.read(PROJECT / "examples/python/tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": "python"}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output for output in outputs if output.output_type == "stream"] == []
    assert "webgl2" in outputs[0].data["text/html"]
    assert str(22.0 * 12 * (3 + 5 + 8)) in [output.data["text/plain"] for output in outputs]
    assert Path("python/out/house.ifc").read_text().startswith("ISO-10303-21")


def test_the_page(desk):
    shutil.copytree(PROJECT / "examples", desk, dirs_exist_ok=True)
    page = (PROJECT / "docs/python.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    names = {}
    for block in (block for block in blocks if "Client(" not in block):
        exec(re.sub(r"^(\S.*?) +# gives (.*)$", r"assert (\1) == \2", block, flags=re.MULTILINE), names)
    assert "# gives" in "".join(blocks) and Path("house.ifc").exists()


def test_the_example_of_the_package():
    assert doctest.testmod(psm) == (0, 3)
