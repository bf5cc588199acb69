"""A finished run, and what can be asked of it."""

from __future__ import annotations

import contextlib
import functools
import html
import json
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NoReturn

from . import _native, _tables
from ._extras import require
from ._meshes import Mesh, mesh_of
from ._messages import refusal, unknown_name, warn
from ._options import MeshOptions, OutputOptions, flags
from ._params import Param, described
from ._texts import PathLike, path_of, text_of

if TYPE_CHECKING:
    from geopandas import GeoDataFrame
    from pandas import DataFrame
    from typing_extensions import Unpack

# A notebook keeps the whole page of each model that it shows.
_MOST_TERMINALS_SHOWN = 200_000


@dataclass(frozen=True)
class Report:
    """The numbers that a program has reported under one name."""

    count: int
    sum: float
    min: float
    max: float

    @property
    def mean(self) -> float:
        return self.sum / self.count


def reports_of(quantities: Mapping[str, Any]) -> Mapping[str, Report]:
    return {name: Report(**figures) for name, figures in quantities["reports"].items()}


class Model:
    """What a run has made. It never changes. Lengths are metres, and y is up."""

    def __init__(self, native: _native.Model, crs: Any) -> None:
        self._native = native
        self._crs = crs

    def __repr__(self) -> str:
        return f"<psm.Model with {self._native.terminal_count():,} terminals>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a psm.Model cannot be pickled; pickle its program, or its quantities, tables or meshes")

    @functools.cached_property
    def quantities(self) -> dict[str, Any]:
        """What a `.json` output holds: the totals, elements, labels, materials, reports and schedules."""
        quantities: dict[str, Any] = json.loads(self._native.quantities())
        return quantities

    @functools.cached_property
    def reports(self) -> Mapping[str, Report]:
        """What the program has reported, by name."""
        return reports_of(json.loads(self._native.summary()))

    @functools.cached_property
    def params(self) -> Mapping[str, Param]:
        """The params with the values that were used. With several sites, as on the first."""
        return described(self._native.params())

    def select(self, query: str) -> Model:
        """The part that is at or below a query, such as "storey/wall". Nothing is copied or derived again."""
        part, warnings = self._native.select(text_of(query, "a query"))
        warn(warnings)
        return Model(part, self._crs)

    def terminals(self) -> DataFrame:
        """A row for each terminal, with the columns of a `.csv` output."""
        require("pandas", "terminals()")
        with self._as_file("terminals.csv") as path:
            return _tables.terminals(path, self._native.text_attributes())

    def elements(self) -> DataFrame:
        """A row for each wall, window, room or other element, with its place, its measures and its attributes."""
        require("pandas", "elements()")
        return _tables.elements(self._native.elements())

    def schedule(self, name: str) -> DataFrame:
        """The rows of one of the program's schedules."""
        require("pandas", "schedule()")
        schedules = self.quantities["schedules"]
        if text_of(name, "the name of a schedule") not in schedules:
            raise unknown_name("schedule", name, schedules)
        return _tables.schedule(schedules[name])

    def geodataframe(self) -> GeoDataFrame:
        """Each terminal from above, as in a `.geojson` output, in the coordinate system of the site."""
        require("geopandas", "geodataframe()")
        with self._as_file("plan.geojson") as path:
            return _tables.plan(path, self._crs, self._native.is_in_degrees())

    def meshes(self, *, up: Literal["y", "z"] = "y", **options: Unpack[MeshOptions]) -> list[Mesh]:
        """The triangles, as one mesh for each label and look. Blender and Rhino need `up="z"`."""
        if not isinstance(up, str) or up not in ("y", "z"):
            raise refusal('`up` must be "y" or "z"')
        return [mesh_of(one) for one in self._native.meshes(flags(options, MeshOptions.__annotations__), up == "z")]

    def save(self, path: PathLike, *more: PathLike, **options: Unpack[OutputOptions]) -> None:
        """Writes files in the formats that their extensions name. If one cannot be written, none changes."""
        paths = [path_of(one, "an output") for one in (path, *more)]
        warn(self._native.save(paths, flags(options, OutputOptions.__annotations__)))

    def _repr_html_(self) -> str:
        if self._native.terminal_count() > _MOST_TERMINALS_SHOWN:
            advice = 'is too large for a notebook; show a part with select(…), or open what save("model.html") writes'
            return f"<p>{html.escape(f'{self!r} {advice}')}</p>"
        with self._as_file("model.html") as path:
            page = html.escape(path.read_text(encoding="utf-8"))
        frame = 'sandbox="allow-scripts allow-downloads" style="width: 100%; height: 560px; border: 0"'
        return f'<iframe title="psm model" {frame} srcdoc="{page}"></iframe>'

    @contextlib.contextmanager
    def _as_file(self, name: str) -> Iterator[Path]:
        """On the disk, so that a large table is not in memory twice."""
        with tempfile.TemporaryDirectory(prefix="psm-") as folder:
            path = Path(folder, name)
            self._native.save([path], [])
            yield path
