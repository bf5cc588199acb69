"""Errors and warnings."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterable
from types import FrameType
from typing import Optional

Message = tuple[str, Optional[str], Optional[int], Optional[int]]


class _Placed(Exception):
    def __init__(self, message: str, file: str | None = None, line: int | None = None, column: int | None = None):
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line
        self.column = column


class Error(_Placed):
    """A mistake in a program, or in what it was given. It shows as in the terminal.

    `file`, `line` and `column` give the place of the first error, counted from 1, or are None if it has none.
    """

    __module__ = "psm"


class Warning(_Placed, UserWarning):
    """What the command would warn of. It has a place, as an `Error` has."""

    __module__ = "psm"


def refusal(message: str) -> Error:
    """An error without a place, worded as the command's are."""
    return Error(f"error: {message}")


def wrong_type(what: str, wanted: str, value: object) -> Error:
    given = "None" if value is None else f"a value of type {type(value).__name__}"
    return refusal(f"{what} must be {wanted}, not {given}")


def unknown_name(noun: str, name: object, known: Iterable[str]) -> Error:
    names = ", ".join(known)
    return refusal(f"there is no {noun} {name!r}; " + (f"the {noun}s are {names}" if names else "there is none at all"))


def warn(messages: Iterable[Message]) -> None:
    """Blames the line that called the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "psm":
        frame, level = frame.f_back, level + 1
    for text, file, line, column in messages:
        warnings.warn(Warning(text.removeprefix("warning: "), file, line, column), stacklevel=level)
