#!/usr/bin/env python3
"""Draws the pictures that street.psm puts on its houses, beside this file. Needs Pillow."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

from PIL import Image, ImageDraw

Box = tuple[float, float, float, float]
Pen = ImageDraw.ImageDraw

FRAME, GLASS, SKY, BRASS = "#f4f1e8", "#33454f", "#5f7c8c", "#d8b45a"


def inset(box: Box, by: float) -> Box:
    return (box[0] + by, box[1] + by, box[2] - by, box[3] - by)


def grid(box: Box, columns: int, rows: int) -> list[Box]:
    width, height = (box[2] - box[0]) / columns, (box[3] - box[1]) / rows
    corners = [(box[0] + column * width, box[1] + row * height) for row in range(rows) for column in range(columns)]
    return [(x, y, x + width, y + height) for x, y in corners]


def glaze(pen: Pen, box: Box) -> None:
    left, top, right, bottom = box
    pen.rectangle(box, GLASS)
    pen.polygon([(left, top), (right, top), (left, top + 0.6 * (bottom - top))], SKY)


def bars(pen: Pen, box: Box, columns: int, rows: int, color: str) -> None:
    for pane in grid(box, columns, rows):
        pen.rectangle(inset(pane, -1), outline=color, width=3)


def window(pen: Pen, kind: int) -> None:
    """The same sash: bare, with curtains, with a blind, and lit."""
    pen.rectangle((0, 0, 128, 192), FRAME)
    opening = inset((0, 0, 128, 192), 10)
    glaze(pen, opening)
    if kind == 1:
        for edge, middle in [(10, 60), (118, 68)]:
            pen.polygon([(edge, 10), (middle, 10), ((3 * edge + middle) / 4, 130), (edge, 182)], "#d9cfb8")
    elif kind == 2:
        pen.rectangle((10, 10, 118, 75), "#cdbf9f")
    elif kind == 3:
        pen.rectangle(opening, "#c9a45c")
    bars(pen, opening, 3, 4, FRAME)
    pen.rectangle((10, 92, 118, 100), FRAME)


def door(pen: Pen, kind: int) -> None:
    paint, shade = [("#2f4a3c", "#22362c"), ("#7d2b28", "#5e201e"), ("#27384f", "#1c2a3c"), ("#c79a35", "#9c7828")][
        kind
    ]
    pen.rectangle((0, 0, 128, 288), FRAME)
    glaze(pen, (10, 10, 118, 54))
    bars(pen, (10, 10, 118, 54), 4, 1, FRAME)
    pen.rectangle((10, 62, 118, 288), paint)
    for panel in grid((18, 70, 110, 276), 2, 3):
        pen.rectangle(inset(panel, 7), outline=shade, width=4)
    pen.ellipse((58, 170, 70, 182), BRASS)


def shop(pen: Pen, kind: int) -> None:
    name, paint, wares = [
        ("BAKERY", "#5b3a2a", ["#d6a35c", "#c58a45"]),
        ("BOOKS", "#23443a", ["#b5533c", "#e0c98a", "#5b86a4"]),
        ("FLOWERS", "#3b4763", ["#d9718a", "#e8d36a", "#7ba05b"]),
        ("CAFE", "#7a2e2e", ["#efe6d2"]),
    ][kind]
    pen.rectangle((0, 0, 384, 288), paint)
    pen.text((192, 32), name, FRAME, anchor="mm", font_size=38)
    glaze(pen, (14, 66, 280, 232))
    glaze(pen, (302, 66, 366, 232))
    for at, place in enumerate(grid((24, 196, 270, 232), 9, 1)):
        pen.rounded_rectangle(inset(place, 3), 7, wares[at % len(wares)])
    bars(pen, (14, 66, 280, 232), 2, 1, paint)
    pen.rectangle((294, 170, 299, 200), BRASS)


def atlas(tile: Callable[[Pen, int], None], width: int, height: int) -> Image.Image:
    """Four in a row."""
    sheet = Image.new("RGB", (4 * width, height))
    for kind in range(4):
        picture = Image.new("RGB", (width, height))
        tile(ImageDraw.Draw(picture), kind)
        sheet.paste(picture, (kind * width, 0))
    return sheet


def courses(size: tuple[int, int], count: tuple[int, int], greys: Sequence[int], joint: int) -> Image.Image:
    """Units in half bond, in greys that a colour can tint. It repeats without a seam."""
    (width, height), (columns, rows), dice = size, count, random.Random(0)
    picture = Image.new("L", (width * columns, height * rows), joint)
    pen = ImageDraw.Draw(picture)
    for row in range(rows):
        shades = [dice.choice(greys) for _ in range(columns)]
        for column in range(-1, columns):
            x, y = (column + row % 2 / 2) * width, row * height
            pen.rectangle((x + 1, y + 1, x + width - 2, y + height - 2), shades[column])
    return picture


if __name__ == "__main__":
    pictures = {
        "windows": atlas(window, 128, 192),
        "doors": atlas(door, 128, 288),
        "shops": atlas(shop, 384, 288),
        "brick": courses((45, 15), (8, 16), range(185, 240), 255),
        "slates": courses((32, 24), (8, 8), range(205, 255), 140),
    }
    for name, picture in pictures.items():
        picture.save(Path(__file__).with_name(f"{name}.png"), optimize=True)
