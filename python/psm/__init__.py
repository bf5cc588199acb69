"""Grow buildings from rules: run a psm program, ask about the model, and write it.

>>> import psm
>>> model = psm.run(source='rules { wall :: I("box", {6, 1, 0.25}) repeat("x", {0.5}) { block. }; }')
>>> model.quantities["solids"]
{'count': 12, 'volume': 1.5}
"""

from . import dask
from ._meshes import Copies, Mesh
from ._messages import Error, Warning
from ._model import Model, Report
from ._native import VERSION as __version__
from ._options import OutputOptions, RunOptions
from ._params import Param
from ._program import Program, compile, run

__all__ = [
    "Copies",
    "Error",
    "Mesh",
    "Model",
    "OutputOptions",
    "Param",
    "Program",
    "Report",
    "RunOptions",
    "Warning",
    "__version__",
    "compile",
    "dask",
    "run",
]
