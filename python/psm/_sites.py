"""The `site` of a run. One that is no file is handed to the engine as the text of a GeoJSON file."""

from __future__ import annotations

import datetime
import json
import math
import numbers
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, Union

from ._messages import refusal, warn, wrong_type
from ._options import RunOptions, flag, flags
from ._texts import PathLike, path_of, plain, text_of


class Geometry(Protocol):
    """Such as a shapely polygon, a GeoSeries or a GeoDataFrame."""

    @property
    def __geo_interface__(self) -> Any: ...


Site = Union[PathLike, Geometry, Mapping[str, Any], Iterable[Geometry]]

_IN_MEMORY = Path("<site>.geojson")
_WANTED = "a path, a GeoDataFrame, a GeoSeries, a shapely polygon or a list of polygons"
_DEEPEST_ATTRIBUTE = 16
# In square metres. As square degrees, it is most of a square kilometre.
_SMALLEST_PLOT = 1e-4


@dataclass(frozen=True)
class Setting:
    """The site and the options of a run, as the engine takes them. It can be pickled."""

    flags: list[str]
    texts: list[tuple[Path, str]]
    """Those that stand in for files."""
    crs: Any = None
    """That of a GeoDataFrame, which may say more than a code can."""


def setting(site: object, options: Mapping[str, object]) -> Setting:
    words = flags(options, RunOptions.__annotations__)
    if site is None:
        return Setting(words, [])
    if isinstance(site, (str, os.PathLike)):
        return Setting([*words, "--site=" + text_of(str(path_of(site, "`site`")), "`site`")], [])
    features, crs = _features(site), getattr(site, "crs", None) if _is_frame(site) else None
    if not features:
        raise refusal("`site` is empty; give it at least one polygon")
    member = None
    if crs is not None:
        member = _crs_member(f"EPSG:{code}" if (code := crs.to_epsg()) else crs.to_wkt())
    elif options.get("crs") is not None:
        name = flag("crs", options["crs"])[0].partition("=")[2]
        member = _crs_member(f"EPSG:{name}" if name.isdigit() else name)
    elif isinstance(site, Mapping):
        member = site.get("crs")
    elif options.get("site_units") is None and options.get("force_units") is None:
        # Small numbers would be taken for degrees, as the standard of GeoJSON asks.
        words.append("--site-units=m")
        if _looks_like_degrees(site):
            warn(
                [
                    (
                        "the sites are read as metres, and so are tiny; if they are in degrees, give crs=4326",
                        None,
                        None,
                        None,
                    )
                ]
            )
    text = f'{{"type":"FeatureCollection","crs":{json.dumps(member)},"features":[{",".join(features)}]}}'
    return Setting([*words, f"--site={_IN_MEMORY}"], [(_IN_MEMORY, text)], crs)


def _looks_like_degrees(site: Any) -> bool:
    """Of a frame or a shapely geometry, which know their areas."""
    if _is_frame(site):
        return bool(0 < site.geometry.area.max() < _SMALLEST_PLOT)
    return bool(0 < getattr(site, "area", 0) < _SMALLEST_PLOT)


def _crs_member(name: str) -> dict[str, object]:
    return {"type": "name", "properties": {"name": name}}


def _is_frame(site: object) -> bool:
    return hasattr(type(site), "crs") and hasattr(type(site), "geometry")


def _features(site: Any) -> list[str]:
    """Each as JSON."""
    features: Iterable[object]
    if _is_frame(site):
        features = _rows(site)
    elif isinstance(site, Mapping) or hasattr(site, "__geo_interface__"):
        whole = getattr(site, "__geo_interface__", site)
        if "type" not in whole:
            raise wrong_type("`site`", _WANTED, site)
        features = whole.get("features", [whole])
    elif isinstance(site, Iterable) and not isinstance(site, bytes) and not hasattr(site, "columns"):
        features = ({"type": "Feature", "geometry": _geometry(one)} for one in site)
    else:
        raise wrong_type("`site`", _WANTED, site)
    return [_as_json(feature, position) for position, feature in enumerate(features)]


def _as_json(feature: object, position: int) -> str:
    try:
        return json.dumps(feature, allow_nan=False)
    except (ValueError, TypeError, RecursionError) as error:
        advice = "its coordinates must be finite numbers"
        raise refusal(f"the feature at position {position} of `site` cannot be used; {advice} ({error})") from None


def _geometry(geometry: object) -> object:
    if geometry is not None and not hasattr(geometry, "__geo_interface__"):
        raise wrong_type("each member of `site`", "a shapely polygon", geometry)
    return getattr(geometry, "__geo_interface__", None)


def _rows(frame: Any) -> Iterable[object]:
    """The index gives the ids, unless a column does."""
    import pandas as pd

    if not hasattr(frame, "geometry"):
        raise refusal("`site` has no column of geometry; choose one with set_geometry")
    index = frame.index
    levels = [(name, index.get_level_values(at)) for at, name in enumerate(index.names) if name is not None]
    own = [(name, column) for name, column in frame.items() if column.dtype != "geometry"] if frame.ndim == 2 else []
    # As objects, dates keep their type, which numpy would turn into nanoseconds.
    columns = {str(name): list(zip(column.astype(object), pd.isna(column))) for name, column in [*levels, *own]}
    has_ids = any(name.lower() == "id" for name in columns)
    for position, (label, geometry) in enumerate(zip(index, frame.geometry)):
        cells = ((name, *column[position]) for name, column in columns.items())
        properties = {name: _attribute(value) for name, value, is_missing in cells if not is_missing}
        own_id = "-".join(map(str, label)) if isinstance(label, tuple) else _attribute(label)
        yield {
            "type": "Feature",
            "id": None if has_ids else own_id,
            "properties": properties,
            "geometry": _geometry(geometry),
        }


def _attribute(value: object, depth_left: int = _DEEPEST_ATTRIBUTE) -> object:
    """What JSON can hold. None is the same as missing."""
    value = plain(value)
    if value is None or isinstance(value, (bool, str)):
        return value
    if isinstance(value, numbers.Number) and not isinstance(value, complex):
        try:
            number = float(value)  # type: ignore[arg-type]
        except (OverflowError, ValueError):
            return None
        return value if isinstance(value, int) and abs(value) < 2**63 else number if math.isfinite(number) else None
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat().removesuffix("T00:00:00")
    if not depth_left:
        raise refusal(f"an attribute of `site` has more than {_DEEPEST_ATTRIBUTE} lists or dicts inside each other")
    if isinstance(value, (list, tuple)):
        return [_attribute(member, depth_left - 1) for member in value]
    if isinstance(value, Mapping):
        return {str(key): _attribute(member, depth_left - 1) for key, member in value.items()}
    return str(value)
