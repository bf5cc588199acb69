"""A model as numpy arrays. numpy is imported late, since the command has no use for it."""

from __future__ import annotations

import functools
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from . import _native

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# How many vertices are placed at a time, so that what is in between stays in the processor's cache.
_BATCH = 1 << 16


@dataclass(frozen=True, eq=False, repr=False)
class Copies:
    """One shape, and a row for each copy of it. A copy is scaled, then turned, then moved. The arrays are read-only."""

    vertices: NDArray[np.float32]
    triangles: NDArray[np.uint32]
    translations: NDArray[np.float32]
    """From the `origin` of the mesh."""
    rotations: NDArray[np.float32]
    """Quaternions: x, y, z, w."""
    scales: NDArray[np.float32]

    def __repr__(self) -> str:
        return f"<psm.Copies: {len(self.scales):,} of a shape with {len(self.triangles):,} triangles>"


@dataclass(frozen=True, eq=False)
class Mesh:
    """All the terminals with one label and one look.

    `vertices` and `triangles` are worked out from `copies` when they are first read. Each solid in them is closed.
    """

    name: str
    """The label."""
    material: str | None
    color: tuple[float, float, float, float]
    """Red, green and blue in sRGB, and opacity, each from 0 to 1."""
    count: int
    """Of terminals."""
    origin: tuple[float, float, float] = field(repr=False)
    """Zero, unless the model is too far from there for single precision."""
    copies: list[Copies] = field(repr=False)
    """The same triangles in little memory, for a program that can place instances. Rare shapes are joined into one."""

    @functools.cached_property
    def vertices(self) -> NDArray[np.float64]:
        """A row of x, y and z for each, in metres."""
        import numpy as np

        placed, start = np.empty((sum(len(one.scales) * len(one.vertices) for one in self.copies), 3)), 0
        for one in self.copies:
            shape, step = one.vertices.astype(float), max(1, _BATCH // len(one.vertices))
            for rows in (slice(first, first + step) for first in range(0, len(one.scales), step)):
                axes = _axes(one.rotations[rows]) * one.scales[rows, :, None]
                part = placed[start : start + len(axes) * len(shape)].reshape(len(axes), -1, 3)
                np.matmul(shape, axes, out=part)
                part += (one.translations[rows] + np.array(self.origin))[:, None]
                start += len(axes) * len(shape)
        return placed

    @functools.cached_property
    def triangles(self) -> NDArray[np.uint32]:
        """Three rows of `vertices` for each, anticlockwise from outside."""
        import numpy as np

        joined = np.empty((sum(len(one.scales) * len(one.triangles) for one in self.copies), 3), np.uint32)
        start = first_vertex = 0
        for one in self.copies:
            count = len(one.scales)
            offsets = first_vertex + len(one.vertices) * np.arange(count, dtype=np.uint32)
            part = joined[start : start + count * len(one.triangles)].reshape(count, -1)
            np.add(offsets[:, None], one.triangles.ravel(), out=part, casting="unsafe")
            start, first_vertex = start + count * len(one.triangles), first_vertex + count * len(one.vertices)
        return joined


def _axes(rotations: NDArray[np.float32]) -> NDArray[np.float64]:
    """For each quaternion, where it turns x, y and z."""
    import numpy as np

    x, y, z, w = rotations.T.astype(float)
    # In single precision its length is not quite one.
    twice = 2 / (x * x + y * y + z * z + w * w)
    axes = [
        [1 - twice * (y * y + z * z), twice * (x * y + z * w), twice * (x * z - y * w)],
        [twice * (x * y - z * w), 1 - twice * (x * x + z * z), twice * (y * z + x * w)],
        [twice * (x * z + y * w), twice * (y * z - x * w), 1 - twice * (x * x + y * y)],
    ]
    return np.ascontiguousarray(np.array(axes).transpose(2, 0, 1))


def mesh_of(native: _native._Mesh) -> Mesh:
    import numpy as np

    (red, green, blue, alpha), (x, y, z) = native["color"], native["origin"]
    copies = [Copies(*map(np.asarray, arrays)) for arrays in native["copies"]]
    return Mesh(native["name"], native["material"], (red, green, blue, alpha), native["count"], (x, y, z), copies)
