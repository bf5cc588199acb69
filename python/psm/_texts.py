"""Texts, paths and numbers that are fit to hand to the engine."""

from __future__ import annotations

import numbers
import os
from pathlib import Path
from typing import Union

from ._messages import refusal, wrong_type

PathLike = Union[str, "os.PathLike[str]"]


def text_of(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise wrong_type(what, "a str", value)
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise refusal(f"{what} is not Unicode text: it holds {ascii(value[error.start])}") from None
    return value


def path_of(value: object, what: str) -> Path:
    """Absolute, so that it outlasts a change of the working directory."""
    if not isinstance(value, (str, os.PathLike)):
        raise wrong_type(what, "a path", value)
    try:
        os.fsencode(value)
    except UnicodeEncodeError:
        raise refusal(f"{what} is no name that a file can have: {ascii(value)}") from None
    return Path(os.fsdecode(value)).absolute()


def number_text(value: numbers.Number, what: str) -> str:
    """With all its digits, whether it is Python's or numpy's."""
    try:
        if isinstance(value, numbers.Complex) and not isinstance(value, numbers.Real):
            raise wrong_type(what, "a real number", value)
        number = float(value)  # type: ignore[arg-type]
    except (OverflowError, ValueError):
        raise refusal(f"{what} is too large to be a number") from None
    return str(int(value)) if isinstance(value, numbers.Integral) else repr(number)


def plain(value: object) -> object:
    """Python's own value for one of numpy or pandas."""
    return value.tolist() if hasattr(value, "tolist") and not isinstance(value, type) else value
