"""From what the engine writes to DataFrames."""

from __future__ import annotations

import io
import json
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from geopandas import GeoDataFrame
    from pandas import DataFrame

_TERMINAL_TEXTS = ["path", "label", "kind", "type", "material"]
_TERMINAL_NUMBERS = ["x", "y", "z", "rx", "ry", "rz", "sx", "sy", "sz", "volume", "area"]
_ELEMENT_TEXTS = ["element", "kind", "type", "name", "parent", "storey", "building"]
_ELEMENT_NUMBERS = ["length", "height", "thickness", "volume", "area"]
_PLAN_COLUMNS = ["geometry", "label", "kind", "path", "base", "height", "volume"]
# What a CSV puts before text that a spreadsheet would take for a formula.
_FORMULA_GUARD = r"^'([\t\r]|\s*[=+\-@])"


def read_csv(csv: Path | bytes, texts: Collection[str], numbers: Iterable[str] = ()) -> DataFrame:
    """Only an empty cell is missing, and the columns `texts` hold text whatever it looks like."""
    import pandas as pd

    # Before 3.1 pandas may get the last digit wrong unless it is told not to, and from then on it warns if it is told.
    is_old = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    exact: dict[str, Any] = {"float_precision": "round_trip"} if is_old else {}
    table: DataFrame = pd.read_csv(
        io.BytesIO(csv) if isinstance(csv, bytes) else csv,
        dtype={**dict.fromkeys(texts, str), **dict.fromkeys(numbers, float)},
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
        **exact,
    )
    for name in table.columns.intersection(list(texts)):
        if any(text.startswith("'") for text in table[name].dropna().unique()):
            table[name] = table[name].str.replace(_FORMULA_GUARD, r"\1", regex=True)
    return table


def terminals(csv: Path, text_attributes: Iterable[str]) -> DataFrame:
    taken = _TERMINAL_TEXTS + _TERMINAL_NUMBERS
    texts = [f"{name}.2" if name in taken else name for name in text_attributes]
    return read_csv(csv, _TERMINAL_TEXTS + texts, _TERMINAL_NUMBERS)


def elements(texts: Iterable[str]) -> DataFrame:
    import pandas as pd

    rows, own = [json.loads(text) for text in texts], _ELEMENT_TEXTS + _ELEMENT_NUMBERS
    table = pd.DataFrame([row[:-1] for row in rows], columns=own).astype(dict.fromkeys(_ELEMENT_NUMBERS, float))
    attributes = pd.DataFrame([row[-1] for row in rows]).rename(columns={name: f"{name}.2" for name in own})
    return pd.concat([table, attributes], axis=1)


def schedule(rows: list[dict[str, Any]]) -> DataFrame:
    import pandas as pd

    return pd.DataFrame(rows)


def plan(geojson: Path, crs: Any, is_in_degrees: bool) -> GeoDataFrame:
    import geopandas as gpd
    import pyproj

    collection = json.loads(geojson.read_bytes())
    if crs is None and "crs" in collection:
        member = collection["crs"]
        properties = member.get("properties", {}) if isinstance(member, dict) else {"name": member}
        try:
            crs = pyproj.CRS.from_user_input(properties.get("name", properties.get("code")))
        except pyproj.exceptions.CRSError:
            # The run has warned of a system that is not known, and has kept the file's numbers.
            crs = None
    if crs is None and is_in_degrees:
        crs = "EPSG:4326"
    features = collection["features"]
    for properties in (feature["properties"] for feature in features):
        if "geometry" in properties:
            properties["geometry.2"] = properties.pop("geometry")
    return gpd.GeoDataFrame.from_features(features, crs=crs, columns=None if features else _PLAN_COLUMNS)
