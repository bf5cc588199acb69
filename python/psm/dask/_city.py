"""A city on Dask: workers derive its shares into files, and the caller joins them."""

from __future__ import annotations

import functools
import json
import numbers
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import _native
from .._messages import refusal, warn, wrong_type
from .._model import Report, reports_of
from .._options import RunOptions, flags, seed_of
from .._params import define, named
from .._program import Program, compile
from .._sites import Setting, Site, setting
from .._texts import PathLike, path_of
from ._tasks import check_client, for_each

if TYPE_CHECKING:
    from distributed import Client
    from typing_extensions import Unpack

_FARTHEST = 40_000_000
_MOST_SITES = 2**32


@dataclass(frozen=True)
class City:
    """What is left of a city once it has been written."""

    quantities: dict[str, Any] = field(repr=False)
    """What a `.json` output holds."""
    shares: int
    """How many it has."""
    derived: int
    """How many of them this call has derived. The others were done before."""
    folder: Path
    """Where their files are. Delete it when you need no further call."""

    @property
    def reports(self) -> Mapping[str, Report]:
        """What the program has reported on all sites, by name."""
        return reports_of(self.quantities)


class _Plan:
    """All that a worker needs. It is no dataclass, which Dask would search for tasks."""

    def __init__(
        self,
        program: Program,
        where: Setting,
        flags: list[str],
        params: list[tuple[str, str]],
        outputs: list[Path],
        sharing: tuple[Path, float, int | None],
    ) -> None:
        self.program, self.where, self.flags, self.params = program, where, flags, params
        self.outputs, self.sharing = outputs, sharing

    def __reduce__(self) -> tuple[Any, ...]:
        return _Plan, (self.program, self.where, self.flags, self.params, self.outputs, self.sharing)

    @functools.cached_property
    def city(self) -> _native.City:
        """A worker reads the sites once, for all its shares."""
        loaded = self.program._loaded_with(self.where)
        return _native.City(loaded, self.where.flags + self.flags, self.params, self.outputs, self.sharing)


def city(
    program: PathLike | Program,
    *,
    site: Site,
    out: PathLike | Iterable[PathLike],
    margin: float = 200,
    client: Client | None = None,
    params: Mapping[str, object] | None = None,
    seed: int | None = None,
    sites_per_share: int | None = None,
    folder: PathLike | None = None,
    skip_failed_sites: bool = False,
    voids: bool | None = None,
    instancing: bool | None = None,
    **options: Unpack[RunOptions],
) -> City:
    """Runs a program on every site, in shares by area, and writes one or more outputs.

    Each share also derives the earlier stages of the sites within `margin` metres, so that `scene()` sees across its
    edge. Shares are kept in `folder`, by default the first output's name with ".shares" added, and a later call skips
    those that still hold. Every worker must see that folder, and the files that the program reads, at the same paths.
    Without a `client`, it uses Dask's current one, or else threads.
    """
    check_client(client, "psm.dask.city")
    program = program if isinstance(program, Program) else compile(program)
    defines = [(name, define(name, value, program.params)) for name, value in named(params)]
    words = flags({"voids": voids, "instancing": instancing}, ("voids", "instancing"))
    words += [] if seed is None else [f"--seed={seed_of(seed)}"]
    outputs = _outputs(out)
    kept = path_of(f"{outputs[0]}.shares" if folder is None else folder, "`folder`")
    sharing = kept, _margin(margin), _share_size(sites_per_share)
    plan = _Plan(program, setting(site, options), words, defines, outputs, sharing)

    pending = plan.city.pending()
    for_each(_derive, plan, pending, client)
    # A worker that was killed has left its draft.
    for draft in kept.glob(".psm-*.part"):
        draft.unlink(missing_ok=True)
    quantities, warnings = plan.city.join(bool(skip_failed_sites))
    warn(warnings)
    return City(json.loads(quantities), plan.city.count, len(pending), kept)


def _derive(plan: _Plan, number: int) -> None:
    plan.city.derive(number)


def _outputs(out: object) -> list[Path]:
    is_several = isinstance(out, Iterable) and not isinstance(out, (str, bytes, os.PathLike))
    paths = [path_of(one, "an output") for one in (out if is_several else [out])]  # type: ignore[attr-defined]
    if not paths:
        raise refusal('`out` is empty; give it at least one output, such as "city.tiles"')
    return paths


def _margin(margin: object) -> float:
    if not isinstance(margin, numbers.Real) or isinstance(margin, bool):
        raise wrong_type("`margin`", "a number of metres", margin)
    if margin < 0 or margin != margin:
        raise refusal("`margin` must be 0 or more")
    return float(margin) if margin < _FARTHEST else _FARTHEST


def _share_size(count: object) -> int | None:
    if count is None:
        return None
    if not isinstance(count, numbers.Integral) or isinstance(count, bool):
        raise wrong_type("`sites_per_share`", "an int", count)
    if int(count) < 1:
        raise refusal("`sites_per_share` must be 1 or more")
    return min(int(count), _MOST_SITES)
