"""Loading and running."""

from __future__ import annotations

import functools
import numbers
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._messages import refusal, warn, wrong_type
from ._model import Model
from ._options import RunOptions, seed_of
from ._params import Param, define, described, named
from ._sites import Setting, Site, setting
from ._texts import PathLike, path_of, text_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

_MOST_THREADS = 256

# Programs share their threads, and what is remembered of site and model files.
_engine = functools.lru_cache(maxsize=8)(_native.Engine)


class Program:
    """A checked file with its imports, as they were when `psm.compile` read them.

    It can be run any number of times, also on several threads at once. A pickle holds its source, but not the models,
    textures and other files that it reads when it runs.
    """

    def __init__(self, path: Path, texts: list[tuple[Path, str]], libraries: list[Path], threads: int) -> None:
        self.path = path
        self._texts = texts
        self._libraries = libraries
        self._threads = threads

    def __reduce__(self) -> tuple[Any, ...]:
        return Program, (self.path, self._texts, self._libraries, self._threads)

    def __repr__(self) -> str:
        return f"<psm.Program {self.path.name}>"

    @functools.cached_property
    def params(self) -> Mapping[str, Param]:
        """Its inputs by name, with their defaults. Nothing is run to find them."""
        return described(self._loaded.params())

    def run(
        self,
        *,
        params: Mapping[str, object] | None = None,
        site: Site | None = None,
        seed: int | None = None,
        skip_failed_sites: bool = False,
        **options: Unpack[RunOptions],
    ) -> Model:
        """Derives a model, on the unit cube or on each polygon of `site`.

        A param takes a number in metres or radians, a bool, a str, a list of those, or text with a unit, such as
        "40deg". With `skip_failed_sites`, a site that fails gives a warning, unless all do.
        """
        defines = [(name, define(name, value, self.params)) for name, value in named(params)]
        where = setting(site, options)
        flags = where.flags + ([] if seed is None else [f"--seed={seed_of(seed)}"])
        model, warnings = self._loaded_with(where).run(flags, defines, bool(skip_failed_sites))
        warn(warnings)
        return Model(model, where.crs)

    @functools.cached_property
    def _loaded(self) -> _native.Program:
        return _engine(self._threads).load(self.path, self._texts, self._libraries)

    def _loaded_with(self, where: Setting) -> _native.Program:
        if not where.texts:
            return self._loaded
        return _engine(self._threads).load(self.path, self._texts + where.texts, self._libraries)


def compile(
    path: PathLike | None = None,
    *,
    source: str | None = None,
    libraries: PathLike | Iterable[PathLike] = (),
    threads: int | None = None,
) -> Program:
    """Reads and checks a file, or the text `source`.

    With both, `source` stands in for the file, and imports are found beside `path`. `libraries` are further folders to
    look in for them. Its runs use `threads` threads, or one for each core.
    """
    if path is None and source is None:
        raise refusal('give the path of a program, or its text as source="…"')
    if isinstance(path, str) and ("\n" in path or "::" in path):
        raise refusal('this looks like a program rather than its path; give it to psm.run or psm.compile as source="…"')
    file = path_of("source.psm" if path is None else path, "the program")
    texts = [] if source is None else [(file, text_of(source, "`source`"))]
    program = Program(file, texts, _folders(libraries), _thread_count(threads))
    program._texts = program._loaded.texts()
    warn(program._loaded.warnings())
    return program


def run(
    path: PathLike | None = None,
    *,
    source: str | None = None,
    params: Mapping[str, object] | None = None,
    site: Site | None = None,
    seed: int | None = None,
    skip_failed_sites: bool = False,
    libraries: PathLike | Iterable[PathLike] = (),
    threads: int | None = None,
    **options: Unpack[RunOptions],
) -> Model:
    """`psm.compile` and `Program.run` in one step."""
    program = compile(path, source=source, libraries=libraries, threads=threads)
    return program.run(params=params, site=site, seed=seed, skip_failed_sites=skip_failed_sites, **options)


def _folders(libraries: object) -> list[Path]:
    is_one = isinstance(libraries, (str, os.PathLike))
    folders = libraries if isinstance(libraries, Iterable) and not is_one else [libraries]
    return [path_of(folder, "a library") for folder in folders]


def _thread_count(threads: object) -> int:
    """Zero for one on each core."""
    if threads is None:
        return 0
    if not isinstance(threads, numbers.Integral):
        raise wrong_type("`threads`", "an int", threads)
    if not 1 <= int(threads) <= _MOST_THREADS:
        raise refusal(f"`threads` must be from 1 to {_MOST_THREADS}")
    return int(threads)
