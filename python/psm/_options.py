"""Keyword arguments, and the flags of the command that they stand for. The engine judges their values."""

from __future__ import annotations

import numbers
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, TypedDict

from ._messages import refusal, unknown_name, wrong_type
from ._texts import number_text, plain, text_of

if TYPE_CHECKING:
    from pyproj import CRS


class RunOptions(TypedDict, total=False):
    """How a program is run. Each is the flag of `psm run` with that name, and None is its default."""

    feature: str | int | None
    layer: str | Sequence[str] | None
    crs: str | int | CRS | None
    site_units: Literal["m", "mm", "ft"] | None
    force_units: Literal["m", "mm", "ft"] | None
    select: str | None
    segments: int | None
    max_shapes: int | None
    max_steps: int | None


class MeshOptions(TypedDict, total=False):
    """What meshes show."""

    voids: bool | None
    color_by: str | None


class OutputOptions(MeshOptions, total=False):
    """How a model is written. Each is the flag of `psm run` with that name, and None is its default."""

    view: str | tuple[float, float] | None
    size: str | tuple[int, int] | None
    cut: str | tuple[str, float] | None
    instancing: bool | None
    merge: Literal["element", "look"] | None
    parts: bool | None
    camera: str | None
    eye: Sequence[float] | None
    at: Sequence[float] | None
    lens: str | float | None
    sun: str | tuple[float, float] | None
    drawing: str | None
    scale: str | float | None
    sheet: str | None
    title: str | None


_SWITCHES = ("voids", "parts")
_SEPARATORS = {"size": "x", "cut": "="}


def flags(options: Mapping[str, object], known: Collection[str]) -> list[str]:
    words = []
    for name, value in options.items():
        if name not in known:
            raise unknown_name("option", name, known)
        if value is not None:
            words += flag(name, value)
    return words


def flag(name: str, value: object) -> list[str]:
    word, what, value = "--" + name.replace("_", "-"), f"`{name}`", plain(value)
    if name in (*_SWITCHES, "instancing"):
        if not isinstance(value, bool):
            raise wrong_type(what, "True or False", value)
        return [word] * value if name in _SWITCHES else [f"{word}={'on' if value else 'off'}"]
    if name == "crs" and hasattr(value, "to_authority"):
        value = ":".join(value.to_authority() or [str(value)])
    parts = [_part(part, what) for part in (value if isinstance(value, (list, tuple)) else [value])]
    if name == "layer":
        return [f"{word}={part}" for part in parts]
    return [f"{word}={_SEPARATORS.get(name, ',').join(parts)}"]


def seed_of(seed: object) -> int:
    if not isinstance(seed, numbers.Integral) or not 0 <= int(seed) < 2**64:
        raise refusal("a seed must be a whole number from 0, and below 2**64")
    return int(seed)


def _part(value: object, what: str) -> str:
    if isinstance(value, numbers.Number) and not isinstance(value, bool):
        return number_text(value, what)
    if not isinstance(value, str):
        raise wrong_type(what, "a number or a str", value)
    return text_of(value, what)
