"""The inputs of a program: what they allow, and the values that they are given."""

from __future__ import annotations

import json
import numbers
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ._messages import refusal, wrong_type
from ._texts import number_text, plain, text_of

_DEEPEST_LIST = 16
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"})


@dataclass(frozen=True)
class Param:
    """An input of a program. Lengths are metres, and angles radians."""

    name: str
    type: str
    """As the program writes it, such as `double` or `String[]`."""
    value: Any
    """In a program its default, or None if only a run can work that out. In a model, the value that was used."""
    range: tuple[float, float] | None
    options: list[Any] | None
    is_angle: bool
    doc: str | None
    group: str | None


def described(text: str) -> dict[str, Param]:
    """From the engine's JSON, in which every number is a float."""

    def param(fields: dict[str, Any]) -> Param:
        if fields["type"].rstrip("[]") == "int":
            fields.update((key, _whole(fields[key])) for key in ("value", "range", "options"))
        return Param(**{**fields, "range": fields["range"] and tuple(fields["range"])})

    return {fields["name"]: param(fields) for fields in json.loads(text)}


def _whole(value: Any) -> Any:
    if isinstance(value, list):
        return [_whole(member) for member in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def named(params: object) -> list[tuple[str, Any]]:
    """The members of a dict, or of a row of a DataFrame."""
    if params is None:
        return []
    if not hasattr(params, "items"):
        raise wrong_type("`params`", 'a dict such as {"width": 12}', params)
    return [(text_of(name, "the name of a param"), value) for name, value in params.items()]


def define(name: str, value: object, declared: Mapping[str, Param]) -> str:
    """The value as `-D` takes it."""
    what, value = f"the param `{name}`", os.fspath(value) if isinstance(value, os.PathLike) else plain(value)
    if isinstance(value, str) and not value.startswith('"'):
        return text_of(value, what)
    declared_type = declared[name].type if name in declared else ""
    # On a command line everything is text, so the engine would take anything for a String.
    if declared_type == "String" and not isinstance(value, str):
        raise wrong_type(what, "a str", value)
    if declared_type.endswith("[]") and not isinstance(value, (list, tuple)):
        raise wrong_type(what, "a list", value)
    return _literal(value, what, _DEEPEST_LIST)


def _literal(value: object, what: str, depth_left: int) -> str:
    value = plain(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, numbers.Number):
        return number_text(value, what)
    if isinstance(value, str):
        return f'"{text_of(value, what).translate(_ESCAPES)}"'
    if not isinstance(value, (list, tuple)):
        raise wrong_type(what, "a number, a bool, a str or a list of those", value)
    if not depth_left:
        raise refusal(f"{what} has more than {_DEEPEST_LIST} lists inside each other")
    return "{" + ", ".join(_literal(member, what, depth_left - 1) for member in value) + "}"
