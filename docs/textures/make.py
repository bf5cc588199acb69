#!/usr/bin/env python3
"""Draws the pictures that the manual's programs use, beside this file."""

import struct
import zlib
from collections.abc import Callable
from pathlib import Path

Colour = tuple[int, int, int]


def save(name: str, width: int, height: int, paint: Callable[[int, int], Colour]) -> None:
    """`paint` counts from the lower left."""

    def chunk(content: bytes) -> bytes:
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    rows = (b"\0" + bytes(part for x in range(width) for part in paint(x, y)) for y in reversed(range(height)))
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    chunks = map(chunk, [header, b"IDAT" + zlib.compress(b"".join(rows), 9), b"IEND"])
    Path(__file__).with_name(name).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks))


def brick(x: int, y: int) -> Colour:
    """Eight courses of four bricks."""
    course, along = y // 16, (x + y // 16 % 2 * 24) % 192
    if y % 16 < 2 or along % 48 < 2:
        return (206, 198, 184)
    shade = zlib.crc32(bytes([course, along // 48])) % 40
    return (150 + shade, 72 + shade * 3 // 4, 52 + shade // 2)


def windows(x: int, y: int) -> Colour:
    """Four side by side, with their blinds at different heights."""
    tile, x = divmod(x, 64)
    if not (5 <= x < 59 and 5 <= y < 91) or 31 <= x < 33 or 62 <= y < 65:
        return (240, 238, 230)
    if y > 90 - 22 * tile:
        return (200, 184, 140) if y % 4 == 0 else (226, 210, 164)
    return (44 + y // 2, 66 + y // 2, 88 + y // 2)


def railing(x: int, y: int) -> Colour:
    """White where there is iron: two rails, a bar and a ring."""
    is_ring = 9**2 < (x - 16) ** 2 + (y - 106) ** 2 < 13**2
    return (255, 255, 255) if y < 6 or y >= 120 or 88 <= y < 93 or (y < 90 and 13 <= x < 19) or is_ring else (0, 0, 0)


save("brick.png", 192, 128, brick)
save("windows.png", 256, 96, windows)
save("railing.png", 32, 128, railing)
