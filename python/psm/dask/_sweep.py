"""`psm sweep` on Dask."""

from __future__ import annotations

import functools
import itertools
import math
import os
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from .. import _native
from .._messages import Message, refusal, warn
from .._options import RunOptions, seed_of
from .._params import define, named
from .._program import Program, compile
from .._sites import Setting, Site, setting
from .._tables import read_csv
from .._texts import PathLike, plain
from ._tasks import check_client, for_each

if TYPE_CHECKING:
    from distributed import Client
    from pandas import DataFrame
    from typing_extensions import Unpack

# Enough to keep a large cluster busy, and few enough for its scheduler.
_MOST_TASKS = 1000
_MOST_RUNS = 10_000_000
# These columns are floats even if all their numbers are whole.
_AMOUNT = re.compile(r"report\..*|.*\.(volume|area)")


class _Plan:
    """All that a worker needs. It is no dataclass, which Dask would search for tasks."""

    def __init__(
        self, program: Program, where: Setting, params: list[tuple[str, list[str]]], seeds: list[int] | None
    ) -> None:
        self.program, self.where, self.params, self.seeds = program, where, params, seeds

    def __reduce__(self) -> tuple[Any, ...]:
        return _Plan, (self.program, self.where, self.params, self.seeds)

    @functools.cached_property
    def runs(self) -> _native.Sweep:
        """A worker reads the site once, for all its tasks."""
        return _native.Sweep(self.program._loaded_with(self.where), self.where.flags, self.params, self.seeds)


def sweep(
    program: PathLike | Program,
    *,
    params: Mapping[str, object] | None = None,
    seeds: Iterable[int] | int | None = None,
    site: Site | None = None,
    client: Client | None = None,
    **options: Unpack[RunOptions],
) -> DataFrame:
    """Runs every combination of the params' values and the seeds, and gives the table of `psm sweep`.

    A param has a list or a range of values, or one value. A run that fails has its message in the column `error`.
    Without a `client`, it uses Dask's current one, or else threads.
    """
    check_client(client, "psm.dask.sweep", "pandas")
    program = program if isinstance(program, Program) else compile(program)
    values = {name: _each(given, f"the param `{name}`") for name, given in named(params)}
    defines = [(name, [define(name, value, program.params) for value in each]) for name, each in values.items()]
    chosen_seeds = None if seeds is None else [seed_of(seed) for seed in _each(seeds, "`seeds`")]
    plan = _Plan(program, setting(site, options), defines, chosen_seeds)

    runs = plan.runs
    step = math.ceil(runs.count / _MOST_TASKS)
    shares = for_each(functools.partial(_derive, count=step), plan, range(0, runs.count, step), client)

    first_at_each_place = {warning[1:]: warning for _, warnings in reversed(shares) for warning in warnings}
    warn(first_at_each_place.values())
    texts = [name for name, each in values.items() if all(isinstance(value, str) for value in each)]
    cells = [row for rows, _ in shares for row in rows]
    amounts = {name for row in cells for name in row if _AMOUNT.fullmatch(name)}
    return read_csv(runs.to_csv(cells), ["feature", "error", *texts], amounts)


def _derive(plan: _Plan, start: int, count: int) -> tuple[list[dict[str, str]], list[Message]]:
    return plan.runs.derive(start, start + count)


def _each(values: object, what: str) -> list[object]:
    values = plain(values)
    if isinstance(values, (str, os.PathLike)) or not isinstance(values, Iterable):
        return [values]
    each = list(itertools.islice(values, _MOST_RUNS + 1))
    if not 1 <= len(each) <= _MOST_RUNS:
        raise refusal(f"{what} must have from 1 to {_MOST_RUNS} values")
    return each
