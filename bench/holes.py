"""The cuts of holes.psm with manifold3d, which defers them. Prints the volume that is left, and the seconds it took."""

import time

from manifold3d import Manifold

start = time.perf_counter()
slab = Manifold.cube((20, 10, 0.2))
for number in range(200):
    slab -= Manifold.cylinder(1, 0.25, 0.25, 64, center=True).translate((number % 20 + 0.5, number // 20 + 0.5, 0))
print(slab.volume(), time.perf_counter() - start)
