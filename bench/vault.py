"""The cuts of vault.psm with manifold3d. Prints the volume that is left."""

from manifold3d import Manifold

barrel = Manifold.cylinder(8, 2.5, 2.5, 64, center=True)
barrels = [barrel, barrel.rotate((0, 90, 0))]
volume = 0.0
for number in range(24 * 30 * 48):
    corner = (number % 24 / 4 - 3, number // 24 % 30 / 10, number // 720 / 8 - 3)
    brick = Manifold.cube((0.25, 0.1, 0.125)).translate(corner)
    for cutter in barrels:
        brick -= cutter
        # Asking for a result keeps it from uniting the two barrels for every brick, which is slower.
        left = brick.volume()
    volume += left
print(volume)
